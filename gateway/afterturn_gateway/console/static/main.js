// Shows the page for the current address, or the sign-in form.

import { forgetPermissions } from "./access.js";
import { get, token } from "./api.js";
import { failurePage } from "./failure.js";
import { ROOT, go, here } from "./navigation.js";
import { arrive, keepPlace, keptPlace, returnTo, stepKey } from "./place.js";
import { openPage } from "./routes.js";
import { sidebarContent } from "./sidebar.js";
import { signInForm } from "./sign-in.js";
import { showDialog } from "./ui/dialog.js";
import { dropDrafts, mayLeave } from "./ui/drafts.js";
import { clearToast } from "./ui/feedback.js";

const main = document.getElementById("main");
const sidebar = document.getElementById("sidebar");

let visit = new AbortController();
let caller;
// The page that is showing: its address, its step of history and its notes.
let shown;
// Who was signed in when their token was refused, and the dialog that they had open.
let interrupted;

function keepShownPlace() {
  if (shown && !main.inert) keepPlace(shown.key, shown.notes);
}

/** Stops the page that is showing or loading, and returns the signal of the next. */
function leave() {
  keepShownPlace();
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

function display(content) {
  main.replaceChildren(content);
  main.inert = false;
  document.title = `${main.querySelector("h1").textContent} · Afterturn`;
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

function askForToken(refusal) {
  const dialog = document.querySelector("dialog");
  if (caller) interrupted = { name: caller.name, dialog };
  leave();
  token.forget();
  dialog?.close();
  clearToast();
  caller = shown = undefined;
  sidebar.hidden = true;
  display(signInForm(refusal, navigate));
}

async function identify() {
  caller = await get("caller").catch((error) => {
    if (error.status === 403) askForToken("This token is for one actor. Sign in with a principal's token.");
    throw error;
  });
  // A draft is for the eyes of whoever typed it.
  if (interrupted?.name !== caller.name) dropDrafts();
  else if (interrupted.dialog) showDialog(interrupted.dialog);
  interrupted = undefined;
}

async function load(request) {
  if (!caller) await identify();
  forgetPermissions();
  sidebar.replaceChildren(...sidebarContent(caller, request.name));
  sidebar.hidden = false;
  return openPage({ ...request, caller });
}

async function show() {
  if (!token.get()) return askForToken();
  const signal = leave();
  const key = stepKey();
  const place = keptPlace(key);
  const request = { ...here(), signal, notes: place?.notes ?? {} };
  main.inert = true;
  const content = await load(request).catch((error) => signal.aborted || failurePage(error, request));
  if (signal.aborted) return;
  display(content);
  const isReloadAtTarget = !shown && main.querySelector(".arrival");
  if (place && !isReloadAtTarget) returnTo(place);
  else arrive();
  shown = { url: location.href, key, notes: request.notes };
}

function navigate() {
  clearToast();
  document.querySelector("dialog")?.close();
  return show();
}

/** By now the address has changed, so staying means putting it back. */
function traverse() {
  if (!shown || mayLeave()) navigate();
  else history.pushState({ key: shown.key }, "", shown.url);
}

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link?.pathname.startsWith(ROOT) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("navigate", navigate);
addEventListener("popstate", traverse);
addEventListener("refresh", show);
addEventListener("pagehide", keepShownPlace);
// Several requests may be refused at once, and the later ones must not clear a token that is being typed.
addEventListener("unauthenticated", (event) => token.get() && askForToken(event.detail));
navigate();
