// Shows the page for the current address, or the sign-in form.

import { get, token } from "./api.js";
import { ROOT, go, here, refresh } from "./navigation.js";
import { openPage } from "./routes.js";
import { sidebarContent } from "./sidebar.js";
import { signInForm } from "./sign-in.js";
import { button } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { clearToast, errorNote } from "./ui/feedback.js";
import { page } from "./ui/layout.js";

const main = document.getElementById("main");
const sidebar = document.getElementById("sidebar");
const REFUSALS = { 403: "No access", 404: "Not found" };

let visit = new AbortController();
let caller;

/** Stops the page that is showing or loading, and returns the signal of the next. */
function leave() {
  visit.abort();
  visit = new AbortController();
  document.querySelector("dialog")?.close();
  return visit.signal;
}

function display(content) {
  main.replaceChildren(content);
  main.inert = false;
  document.title = `${main.querySelector("h1").textContent} · Afterturn`;
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

function askForToken(refusal) {
  leave();
  clearToast();
  token.forget();
  caller = undefined;
  sidebar.hidden = true;
  display(signInForm(refusal, navigate));
}

async function load(request) {
  caller ??= await get("caller");
  sidebar.replaceChildren(...sidebarContent(caller, request.name));
  sidebar.hidden = false;
  return openPage(request);
}

function failurePage(error) {
  const title = REFUSALS[error.status] ?? "This page did not load";
  return page({ title }, errorNote(error.message), h("div", {}, button("Try again", refresh)));
}

/** Resolves to whether the page was shown, which it is not if the visitor has moved on meanwhile. */
async function show() {
  if (!token.get()) return askForToken();
  const signal = leave();
  main.inert = true;
  const content = await load({ ...here(), signal }).catch(failurePage);
  if (!signal.aborted) display(content);
  return !signal.aborted;
}

async function navigate() {
  clearToast();
  if (!(await show())) return;
  scrollTo(0, 0);
  (main.querySelector("mark") ?? main.querySelector(".arrival"))?.scrollIntoView({ block: "center" });
}

/** Returns the keyboard's focus to the card that it was in. */
async function showAgain() {
  const card = document.activeElement.closest(".card[id]");
  if ((await show()) && card) document.getElementById(card.id)?.focus({ preventScroll: true });
}

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link?.pathname.startsWith(ROOT) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", navigate);
addEventListener("refresh", showAgain);
addEventListener("unauthenticated", (event) => askForToken(event.detail));
navigate();
