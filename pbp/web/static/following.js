// An open page follows its thread, and tells the server which posts have been on screen.
"use strict";

const posts = byId("posts");
const shown = posts.dataset;

// What has been read

const edgesSeen = new Map();
const toReport = new Set();
let reporting = null;

async function reportRead() {
  clearTimeout(reporting);
  reporting = null;
  const numbers = [...toReport];
  if (numbers.length && (await post(`${here}/read`, numbers.map((number) => ["post", number]), true))?.ok) {
    numbers.forEach((number) => toReport.delete(number));
  }
}

// A post is read when both its head and its foot have shown, so a long one must be scrolled through.
const onScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting || document.hidden || !("unread" in target.parentElement.dataset)) continue;
    const number = target.parentElement.id.replace("post-", "");
    edgesSeen.set(number, new Set(edgesSeen.get(number)).add(target.tagName));
    if (edgesSeen.get(number).size < 2) continue;
    delete target.parentElement.dataset.unread;
    toReport.add(number);
    reporting ??= setTimeout(reportRead, 500);
  }
});

function watchUnread() {
  onScreen.disconnect();
  if (!byId("react")) return;
  for (const edge of posts.querySelectorAll("[data-unread] > :is(header, footer)")) onScreen.observe(edge);
}

whenever("submit", "#react", async (form, submit) => {
  const { name, value } = submit.submitter;
  if (name === "post") {
    // It is being marked unread, so it must not be reported as read afterwards.
    delete byId(`post-${value}`).dataset.unread;
    toReport.delete(value);
  }
  if (name !== "reaction") return;
  submit.preventDefault();
  const answer = await post(form.action, { reaction: value });
  if (answer?.type === "opaqueredirect") catchUp();
  else showTrouble((await answer?.json().catch(() => null))?.error ?? UNREACHED);
});

// What has changed

const lastSent = new Map();
let asking = null;

const tell = (words) => (byId("arrived").textContent = words);

function replacePart(part) {
  const old = byId(part.id);
  if (!old || lastSent.get(part.id) === part.outerHTML) return;
  if (part.dataset.key && part.dataset.key === old.dataset.key) return; // It may have been typed in.
  lastSent.set(part.id, part.outerHTML);
  const opened = [...old.querySelectorAll("details[open] > summary")].map((each) => each.firstChild.textContent);
  for (const each of part.querySelectorAll("details")) each.open ||= opened.includes(each.firstElementChild.firstChild.textContent);
  old.replaceWith(part);
}

function showPosts(news) {
  const arrived = [];
  for (const post of news.querySelectorAll("article")) {
    if (byId(post.id)) byId(post.id).replaceWith(post);
    else arrived.push(post);
  }
  if (!arrived.length) return;
  posts.querySelector(".empty")?.remove();
  for (const post of arrived) post.classList.add("is-arriving");
  posts.append(...arrived);
  tell(`${arrived.length} new: ${arrived.at(-1).querySelector("strong").textContent} posted.`);
}

// Something that has just arrived, such as a map, may need styles and scripts that the page lacks.
function fetchNeeded({ localName, attributes }) {
  const address = attributes.src ?? attributes.href;
  if (document.head.querySelector(`[${address.name}^="${address.value.split("?")[0]}"]`)) return;
  const copy = Object.assign(document.createElement(localName), { async: false });
  for (const { name, value } of attributes) copy.setAttribute(name, value);
  document.head.append(copy);
}

function showRest(page, mayTakeDraft) {
  page.querySelectorAll("[data-needed]").forEach(fetchNeeded);
  document.title = page.getElementById("title").textContent;
  page.querySelectorAll("[data-live]").forEach(replacePart);
  for (const each of document.querySelectorAll("[name=csrf_token]")) each.value = page.getElementById("draft").dataset.token;
  const newBox = page.getElementById("box");
  if (newBox && !isUnsaved()) {
    byId("box").replaceWith(newBox);
    startComposer();
  } else if (mayTakeDraft) adoptDraft(page.getElementById("draft").dataset, page.getElementById("moves"));
}

function showRefusal(status) {
  if (status === 409) location.reload(); // Someone else has signed in, or their role has changed.
  if (![401, 403, 404].includes(status)) return;
  showTrouble("You are signed out, or can no longer see this thread.", "Open it again");
  document.dispatchEvent(new CustomEvent("refused", { detail: status }));
}

async function askForNews() {
  await saveAll();
  const savesBefore = saves;
  const query = new URLSearchParams({ ...shown, box: byId("box").dataset.kind, writer });
  query.set("draft", composer()?.elements.draft.value ?? "");
  if (isUnsaved() || (hasTyped && !box()?.value && !byId("moves")?.querySelector(CHOSEN))) query.set("writing", "");
  const answer = await ask(`${here}/news?${query}`);
  if (answer?.ok) showTrouble();
  else showRefusal(answer?.status);
  if (answer?.status !== 200) return false;
  const page = parseHtml(await answer.text().catch(() => ""));
  const news = page.getElementById("news");
  if (!news) return false;
  showPosts(news);
  const { last, changes, state, version } = news.dataset;
  // While posts are still missing, `seen` must not advance, or a stale move would be accepted.
  const isBehind = !("later" in shown) && Number(last) < Number(version);
  const mayTakeDraft = savesBefore === saves && !isBehind;
  const hasRest = Boolean(page.getElementById("title"));
  if (hasRest) showRest(page, mayTakeDraft);
  // If the server's draft was not adopted, clear `state` so that the next poll sends it again.
  const isUpToDate = !hasRest || (mayTakeDraft && !isUnsaved() && !inFlight);
  Object.assign(shown, { last, changes, state: isUpToDate ? state : "" });
  if (composer()) composer().elements.shown.value = last;
  watchUnread();
  return isBehind;
}

async function catchUp() {
  while (asking) await asking;
  if (document.hidden || isLeavingByForm() || isPosting) return;
  const isBehind = await (asking = askForNews().finally(() => (asking = null)));
  if (isBehind) catchUp();
}

function refresh() {
  shown.state = "";
  catchUp();
}

function poll() {
  reportRead();
  if (!asking) catchUp();
}

setInterval(poll, 5000);
addEventListener("online", poll);
document.addEventListener("outdated", () => (shown.state = ""));
document.addEventListener("visibilitychange", () => {
  watchUnread();
  poll();
});
whenever("focusin", "#composer textarea", poll);
addEventListener("pagehide", reportRead);
// By now the page has jumped to its post, so what shows is what the reader sees.
addEventListener("pageshow", ({ persisted }) => {
  requestAnimationFrame(watchUnread);
  const isOld = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isOld) refresh();
  else if (leftOvers().length || isUnsaved()) catchUp();
});
