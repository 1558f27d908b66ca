// Drawing a map as the server gave it, and exploring it by keyboard and in words.
"use strict";

const MAP_LAYERS = { slow: "slow", opposed: "opposed", blocked: "blocked", fog: "under fog" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SQUARE_NAMES = Array.from({ length: 52 }, (_, x) => Array.from({ length: 52 }, (_, y) => columnName(x) + (y + 1)));
const SQUARES = new Map(SQUARE_NAMES.flatMap((names, x) => names.map((name, y) => [name, [x, y]])));

const squareName = ([x, y]) => SQUARE_NAMES[x][y];
const middleOf = (name) => SQUARES.get(name).map((each) => each + 0.5);
const inTails = (count) => `${count} tail${count === 1 ? "" : "s"}`;
const withSets = (view) => ({ ...view, ...Object.fromEntries(Object.keys(MAP_LAYERS).map((layer) => [layer, new Set(view[layer])])) });
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// A token's disc, 24 wide and centred on 0. Its initials show until its portrait arrives.
function discOf({ initials, side, out, portrait }) {
  const disc = shape("g", { class: `disc side-${side % 4}${out ? " is-out" : ""}` }, shape("circle", { r: 11.5 }));
  disc.append(shape("text", { class: initials.length > 2 ? "is-long" : "" }, initials));
  if (portrait) disc.append(shape("image", { href: portrait, x: -9.5, y: -9.5, width: 19, height: 19 }));
  return disc;
}

const badgeOf = (token) => shape("svg", { class: "badge-of-token", viewBox: "-12 -12 24 24", "aria-hidden": true }, discOf(token));

class MapStage {
  // By how many share a square: each one's width, and their centres.
  static SHARING = [
    [0.94, [[0.5, 0.5]]],
    [0.62, [[0.31, 0.31], [0.69, 0.69]]],
    [0.54, [[0.5, 0.27], [0.26, 0.73], [0.74, 0.73]]],
    [0.5, [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]],
  ];

  map = null;
  cursor = null;
  #drawn = {};

  // `user` has `choose(square, isByKey)` for a tap or Enter, and `visit(square)` for an arrow key.
  // It may have `grab(point, target)` for a drag, and `key(event)`, which returns true if it used the key.
  constructor(root, user) {
    this.root = root;
    this.user = user;
    this.camera = new MapCamera(this.part("viewport"));
    followGestures(this.camera, { grab: (point, target) => this.map && user.grab?.(point, target), tap: (point) => this.#tap(point) });
    this.camera.viewport.addEventListener("keydown", (key) => this.map && this.#press(key));
    for (const button of root.querySelectorAll("[data-zoom]")) button.onclick = () => this.#zoom(button.dataset.zoom);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  // `picture` is the address of what lies under the grid, and the grid's frame on it.
  show(map, picture = map.picture && { path: map.picture.path, frame: [0, 0, 1, 1] }) {
    this.map = map;
    const { columns, rows } = map;
    this.camera.resize([columns, rows]);
    this.#ifChanged("size", [columns, rows], () => {
      for (const each of this.root.querySelectorAll(".world-of-map > svg")) each.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
      const lines = (count, line) => Array.from({ length: count + 1 }, (_, place) => line(place)).join("");
      const grid = lines(columns, (x) => `M${x} 0V${rows}`) + lines(rows, (y) => `M0 ${y}H${columns}`);
      for (const each of ["grid-light", "grid-dark"]) this.trace(each, grid);
      if (this.cursor && !this.has(this.cursor)) this.point(null);
    });
    this.#ifChanged("picture", picture, () => this.#drawPicture(picture));
    this.#ifChanged("tokens", [map.tokens, columns, rows], () => this.#drawTokens());
    for (const layer in MAP_LAYERS) this.fill(`is-${layer}`, (square) => map[layer].has(square));
  }

  #ifChanged(name, value, draw) {
    const now = typeof value === "string" ? value : JSON.stringify(value);
    if (this.#drawn[name] !== now) draw();
    this.#drawn[name] = now;
  }

  #drawPicture(picture) {
    const image = this.part("picture-of-map");
    image.hidden = !picture;
    if (!picture) return;
    if (image.getAttribute("src") !== picture.path) image.src = picture.path;
    const [left, top, width, height] = picture.frame;
    const percent = (fraction) => `${100 * fraction}%`;
    Object.assign(image.style, { left: percent(-left / width), top: percent(-top / height), width: percent(1 / width), height: percent(1 / height) });
  }

  #drawTokens() {
    const squares = new Set(this.map.tokens.map((each) => each.square));
    const discs = [...squares].flatMap((square) => {
      const sharing = this.tokensOn(square);
      if (sharing.length > 4) sharing.splice(3, Infinity, { name: "", initials: `+${sharing.length - 3}`, side: 0, out: true });
      const [width, centres] = MapStage.SHARING[sharing.length - 1];
      const [x, y] = SQUARES.get(square);
      return sharing.map((token, place) => {
        const transform = `translate(${x + centres[place][0]} ${y + centres[place][1]}) scale(${width / 24})`;
        return shape("g", { transform, "data-token": token.name }, shape("title", {}, token.name), discOf(token));
      });
    });
    this.part("tokens").replaceChildren(...discs);
  }

  tokensOn(square) {
    return this.map.tokens.filter((each) => each.square === square).sort((one, other) => one.out - other.out);
  }

  trace(name, path) {
    this.#ifChanged(name, path, () => this.part(name).setAttribute("d", path));
  }

  // Covers the squares that pass the test, with one rectangle for each run of them in a column.
  fill(name, isIn) {
    let path = "";
    for (let x = 0; x < this.map.columns; x++) {
      for (let y = 0, start = -1; y <= this.map.rows; y++) {
        const isInside = y < this.map.rows && isIn(SQUARE_NAMES[x][y]);
        if (isInside && start < 0) start = y;
        if (isInside || start < 0) continue;
        path += `M${x} ${start}h1V${y}h-1z`;
        start = -1;
      }
    }
    this.trace(name, path);
  }

  outline(name, squares) {
    const edges = squares.flatMap((square) => {
      const [x, y] = SQUARES.get(square);
      return [`M${x} ${y}h1`, `M${x} ${y + 1}h1`, `M${x} ${y}v1`, `M${x + 1} ${y}v1`];
    });
    const outer = new Set();
    for (const edge of edges) if (!outer.delete(edge)) outer.add(edge);
    this.trace(name, [...outer].join(""));
  }

  has(square) {
    const [x, y] = SQUARES.get(square) ?? [];
    return x < this.map.columns && y < this.map.rows;
  }

  // The square at a point, or the nearest one if it is off the map.
  nearest([x, y]) {
    return squareName([between(0, Math.floor(x), this.map.columns - 1), between(0, Math.floor(y), this.map.rows - 1)]);
  }

  isOn([x, y]) {
    return x >= 0 && y >= 0 && x < this.map.columns && y < this.map.rows;
  }

  point(square) {
    this.cursor = square;
    this.outline("cursor", square ? [square] : []);
  }

  inWords(square) {
    const ground = Object.entries(MAP_LAYERS).filter(([layer]) => this.map[layer].has(square)).map(([, words]) => words);
    const names = this.tokensOn(square).map((each) => each.name + (each.out ? " (out)" : ""));
    return `${[square, ...ground].join(", ")}${names.length ? `: ${new Intl.ListFormat("en-GB").format(names)}` : ""}.`;
  }

  #tap(point) {
    if (!this.map || !this.isOn(point)) return;
    this.point(this.nearest(point));
    this.user.choose(this.cursor, false);
  }

  #zoom(how) {
    if (how === "0") this.camera.fit();
    else this.camera.zoom(how === "-" ? 1 / 1.5 : 1.5);
  }

  #press(key) {
    if (key.ctrlKey || key.metaKey || key.altKey) return;
    if (this.user.key?.(key)) return key.preventDefault();
    const from = this.cursor ?? this.nearest(this.camera.pointAt(this.camera.room.map((each) => each / 2)));
    if (key.key in ARROWS) {
      this.point(this.nearest(SQUARES.get(from).map((at, axis) => at + ARROWS[key.key][axis] * (key.shiftKey ? 5 : 1))));
      this.camera.bringIntoView(SQUARES.get(this.cursor));
      this.user.visit(this.cursor);
    } else if (["Enter", " "].includes(key.key)) {
      this.point(from);
      this.user.choose(from, true);
    } else if (["+", "=", "-", "0"].includes(key.key)) this.#zoom(key.key);
    else return;
    key.preventDefault();
  }
}
