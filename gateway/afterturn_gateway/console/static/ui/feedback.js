import { fill, h } from "./dom.js";

const TOAST_MILLISECONDS = 8000;
const region = document.getElementById("toast");

export const errorNote = (message) => h("p", { class: "note bad", role: "alert" }, message);

export const note = (...content) => h("p", { class: "note" }, content);

/** The tone is "good", "bad", "warning" or "busy". */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

export const clearToast = () => region.replaceChildren();

const dismissButton = () => h("button", { class: "quiet", click: clearToast }, "Dismiss");

export function toast(...content) {
  const message = h("p", { class: "note good" }, content);
  fill(region, message);
  // One that offers something stays until the visitor moves on, since reaching it may take a while.
  if (message.querySelector("a, button")) message.append(dismissButton());
  else setTimeout(() => message.remove(), TOAST_MILLISECONDS);
}

/** Stays until another toast replaces it. */
export const toastWaiting = (text) => fill(region, h("p", { class: "note busy" }, text)).firstChild;

/** Stays until it is dismissed or the visitor moves on. */
export const toastError = (error) => fill(region, errorNote([h("span", {}, error.message), dismissButton()]));
