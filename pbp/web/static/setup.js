// The set-up form, without reloading. The server makes every change, as it does with no script.
"use strict";

const fieldsOf = (form, ...more) => new URLSearchParams([...new FormData(form), ...more]);

// The forecast follows the form. An answer overtaken by a later change is dropped.
let forecastsAsked = 0;
on("form[data-forecast]", "change", async (form) => {
  const panel = document.getElementById("report");
  const mine = ++forecastsAsked;
  panel.ariaBusy = "true";
  const answer = await fetch(form.dataset.forecast, { method: "POST", body: fieldsOf(form) }).catch(() => null);
  const html = answer?.ok && !answer.redirected ? await answer.text() : null;
  if (mine !== forecastsAsked) return;
  panel.innerHTML = html ?? "<p>The forecast could not be updated.</p>";
  panel.ariaBusy = "false";
});

// A button inside [data-in-place] changes only that part of the page. Quick taps wait their turn.
let taps = Promise.resolve();
let tapsWaiting = 0;
on("form:has([data-in-place])", "submit", (form, submit) => {
  const button = submit.submitter;
  const part = button?.closest("[data-in-place]");
  if (!part && !tapsWaiting) return;
  submit.preventDefault();
  if (!part) return taps.then(() => form.requestSubmit(button));
  tapsWaiting++;
  button.ariaBusy = "true";
  taps = taps.then(() => press(form, button, part)).finally(() => tapsWaiting--);
});

async function press(form, button, part) {
  const [address, forecasts] = [new URL(button.formAction), forecastsAsked];
  const answer = await fetch(address, { method: "POST", body: fieldsOf(form, [button.name, button.value]) }).catch(() => null);
  const html = answer?.redirected ? await answer.text().catch(() => null) : null;
  button.ariaBusy = "false";
  document.getElementById("trouble")?.remove();
  if (html === null) {
    const textContent = "The site did not answer, so nothing has changed. Tap again.";
    return part.append(Object.assign(document.createElement("p"), { id: "trouble", className: "note bad", role: "alert", textContent }));
  }
  const page = new DOMParser().parseFromString(html, "text/html");
  // Anything but the form, such as a request to sign in, is a page of its own.
  if (!page.getElementById(part.id)) return location.assign(answer.url);
  replacePart(part, page.getElementById(part.id), address.hash);
  form.once.value = page.querySelector("[name=once]").value;
  history.replaceState(null, "", answer.url); // So that a reload keeps the change.
  if (forecasts !== forecastsAsked) return form.dispatchEvent(new Event("change"));
  forecastsAsked++;
  const report = page.getElementById("report");
  if (report) Object.assign(document.getElementById("report"), { innerHTML: report.innerHTML, ariaBusy: "false" });
}

// Rows that were there already are kept as they are: open or folded, and with what was typed meanwhile.
function replacePart(part, fresh, place) {
  const focused = document.activeElement;
  const scrolled = [...part.querySelectorAll(".to-tap")].map((row) => row.scrollLeft);
  for (const row of fresh.querySelectorAll("[data-row]")) {
    const old = document.getElementById(row.id);
    if (old) row.replaceWith(old);
  }
  part.replaceChildren(...fresh.childNodes);
  part.querySelectorAll(".to-tap").forEach((row, n) => (row.scrollLeft = scrolled[n] ?? 0));
  if (focused.isConnected) return focused.focus({ preventScroll: true });
  // A new row is there to be typed in. Otherwise no field takes the focus, which would raise a phone's keyboard.
  const target = place && part.querySelector(place);
  if (target?.matches("[data-row]")) target.querySelector("input").focus();
  else target?.querySelector(".to-tap button, :scope > button")?.focus({ preventScroll: true });
}
