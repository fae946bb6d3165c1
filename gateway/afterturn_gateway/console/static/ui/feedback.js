import { fill, h } from "./dom.js";

const TOAST_MILLISECONDS = 8000;
const region = document.getElementById("toast");

export const errorNote = (message) => h("p", { class: "note bad", role: "alert" }, message);

export const note = (...content) => h("p", { class: "note" }, content);

/** The tone is "good", "bad", "warning" or "busy". */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

export const clearToast = () => region.replaceChildren();

export function toast(...content) {
  const message = h("p", { class: "note good" }, content);
  fill(region, message);
  setTimeout(() => message.remove(), TOAST_MILLISECONDS);
}

/** Stays until it is dismissed or the visitor moves on. */
export function toastError(error) {
  fill(
    region,
    errorNote([h("span", {}, error.message), h("button", { class: "quiet", click: clearToast }, "Dismiss")]),
  );
}
