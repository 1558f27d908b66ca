// A GM's unsaved changes to a map. Each stroke holds only what it touched, so it can be laid over a
// map that someone else has changed meanwhile. They are kept on the device until the site has them.
"use strict";

class MapStrokes {
  static MOST_UNDONE = 100;
  static GROUND = ["slow", "opposed", "blocked"];

  // A stroke has any of `ground`, `fog` and `tokens`, by square or name, and `size`, `frame` and `tails`.
  done = [];
  undone = [];
  isKept = true;

  constructor(key, changed) {
    this.key = key;
    this.changed = changed;
    this.#read();
    // Two tabs share one set of strokes, so that neither erases the other's.
    addEventListener("storage", (event) => {
      if (event.key !== key) return;
      this.#read();
      changed();
    });
  }

  static join(strokes) {
    const each = (part) => Object.assign({}, ...strokes.map((stroke) => stroke[part]));
    return { ...Object.assign({}, ...strokes), ground: each("ground"), fog: each("fog"), tokens: each("tokens") };
  }

  #read() {
    try {
      this.done = JSON.parse(localStorage.getItem(this.key)) ?? [];
    } catch {} // Storage is turned off.
    this.all = MapStrokes.join(this.done);
  }

  #set(done, undone) {
    const spare = done.length - MapStrokes.MOST_UNDONE;
    this.done = spare > 0 ? [MapStrokes.join(done.slice(0, spare + 1)), ...done.slice(spare + 1)] : done;
    this.undone = undone;
    this.all = MapStrokes.join(this.done);
    try {
      if (done.length) localStorage.setItem(this.key, JSON.stringify(this.done));
      else localStorage.removeItem(this.key);
      this.isKept = true;
    } catch {
      this.isKept = !done.length;
    }
    this.changed();
  }

  add(stroke) {
    this.#set([...this.done, stroke], []);
  }

  undo() {
    if (this.done.length) this.#set(this.done.slice(0, -1), [...this.undone, this.done.at(-1)]);
  }

  redo() {
    if (this.undone.length) this.#set([...this.done, this.undone.at(-1)], this.undone.slice(0, -1));
  }

  clear() {
    this.#set([], []);
  }

  // The map, with a stroke laid over it.
  static over(map, { ground = {}, fog = {}, tokens = {}, size = [map.columns, map.rows], frame, tails = map.tails }) {
    const layers = withSets(map);
    for (const square in ground) for (const kind of MapStrokes.GROUND) layers[kind][kind === ground[square] ? "add" : "delete"](square);
    for (const square in fog) layers.fog[fog[square] ? "add" : "delete"](square);
    const isNew = (name) => !map.tokens.some((each) => each.name === name);
    const added = Object.keys(tokens).filter(isNew).map((name) => ({ name, initials: [...name].slice(0, 2).join(""), side: 2, out: false }));
    const placed = [...map.tokens, ...added].map((each) => (Object.hasOwn(tokens, each.name) ? { ...each, square: tokens[each.name] } : each));
    const picture = map.picture && { ...map.picture, frame: frame ?? map.picture.frame };
    return { ...layers, columns: size[0], rows: size[1], tails, picture, tokens: placed.filter((each) => each.square) };
  }

  // What the server is sent. `isOnMap` leaves out squares that a later stroke cut off.
  painting(saved, isOnMap) {
    const { ground, fog, tokens, size, frame, tails } = this.all;
    const where = (squares, value) => Object.keys(squares).filter((square) => squares[square] === value && isOnMap(square));
    const isNeeded = ([name, square]) => square || saved.tokens.some((each) => each.name === name);
    return {
      ...Object.fromEntries(["clear", ...MapStrokes.GROUND].map((kind) => [kind, where(ground, kind)])),
      fog: where(fog, true),
      unfog: where(fog, false),
      tokens: Object.fromEntries(Object.entries(tokens).filter(isNeeded)),
      frame: saved.picture ? frame : undefined,
      size,
      tails,
    };
  }
}
