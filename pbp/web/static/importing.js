// Sends a large file in pieces, and keeps an import's progress bar moving.
"use strict";

const uploadForm = document.querySelector("form[data-piece]");
const TRIES = 4;
const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));

async function sendPiece(body) {
  for (let tried = 1; ; tried++) {
    const answer = await fetch(uploadForm.action, { method: "POST", body }).catch(() => null);
    if (answer?.ok && answer.headers.get("Content-Type").includes("json")) return answer.json();
    if (answer && answer.status < 500) {
      const shown = new DOMParser().parseFromString(await answer.text(), "text/html");
      const said = shown.querySelector("[role=alert], main p")?.textContent;
      return { problem: said || `The server refused the upload (${answer.status}).` };
    }
    if (tried === TRIES) return { problem: "The connection was lost. Send the file again." };
    await pause(tried * 2);
  }
}

async function sendFile(file, bar) {
  const piece = Number(uploadForm.dataset.piece);
  let answer = {};
  for (let start = 0; start < file.size && !answer.problem; start += piece) {
    const body = new FormData();
    body.set("csrf_token", uploadForm.elements.csrf_token.value);
    body.set("size", file.size);
    body.set("start", start);
    body.set("import", answer.id ?? "");
    body.set("file", file.slice(start, start + piece), file.name);
    answer = await sendPiece(body);
    bar.value = (start + piece) / file.size;
  }
  return answer;
}

uploadForm?.addEventListener("submit", async (event) => {
  const file = uploadForm.elements.file.files[0];
  if (!file?.size) return;
  event.preventDefault();
  const [bar, problem, button] = ["progress", ".bad", "button"].map((each) => uploadForm.querySelector(each));
  [bar.hidden, problem.hidden, button.disabled] = [false, true, true];
  const answer = await sendFile(file, bar);
  [bar.hidden, button.disabled] = [true, false];
  if (answer.page) location.assign(answer.page);
  else [problem.textContent, problem.hidden] = [answer.problem, false];
});

async function followProgress(bar) {
  for (;;) {
    await pause(1.5);
    const html = await fetch(location.href).then((answer) => answer.text(), () => null);
    if (!html) continue;
    const now = new DOMParser().parseFromString(html, "text/html").querySelector("progress[data-state]");
    if (now?.dataset.state !== bar.dataset.state) return location.reload();
    bar.value = now.value;
  }
}

const progressBar = document.querySelector("progress[data-state]");
if (progressBar) followProgress(progressBar);
