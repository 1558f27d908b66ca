// Posting without leaving the page. The form is sent as it would be with no script, and the page that
// comes back gives the new box: empty, or with the words and why they were refused.
"use strict";

async function sendPost(form, button) {
  // An older save or poll must not arrive after the post, and bring its words back.
  while (inFlight || asking) await (inFlight ?? asking);
  const body = new URLSearchParams([...new FormData(form, button)].filter(([, value]) => typeof value === "string"));
  const answer = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(30000) }).catch(() => null);
  const html = answer?.redirected ? await answer.text().catch(() => null) : null;
  return html === null ? null : { address: answer.url, page: parseHtml(html) };
}

function takeBox(page) {
  byId("box").replaceWith(page.getElementById("box"));
  hasTyped = false;
  startComposer();
  keepOnDevice();
}

// The page that answers a post has what only its writer is told, such as hints.
function showOutcome(page) {
  for (const post of page.querySelectorAll("article:has(.hint)")) {
    post.classList.add("is-arriving");
    byId(post.id)?.replaceWith(post);
  }
  const target = byId("refusal") ?? [...posts.querySelectorAll("article")].at(-1);
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

whenever("submit", "#composer", async (form, submit) => {
  if (submit.submitter?.hasAttribute("formaction") || "later" in shown) return;
  submit.preventDefault();
  if (isPosting) return;
  saving = null;
  keepOnDevice();
  isPosting = form.inert = true;
  say("Posting…");
  const answer = await sendPost(form, submit.submitter);
  isPosting = form.inert = false;
  if (!answer) {
    say("");
    return showTrouble("The site did not answer. Your words are kept, so press Post again.");
  }
  // Anything but the thread, such as a request to sign in, is a page of its own.
  if (!answer.page.getElementById("box")) {
    formSentAt = Date.now();
    return location.assign(answer.address);
  }
  takeBox(answer.page);
  shown.state = "";
  await catchUp();
  showOutcome(answer.page);
});
