// Keeps parts of a page up to date while the server works.

import { fill, h } from "./dom.js";
import { clearToast, toastError } from "./feedback.js";

const POLL_MILLISECONDS = 1000;

/** Calls `update` every second until it resolves to false or the page is left. It outlasts a server's restart. */
export async function poll(signal, update) {
  let isFailing = false;
  for (let goOn = true; goOn; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (signal.aborted) return;
    if (document.hidden) continue;
    try {
      goOn = await update();
      if (isFailing) clearToast();
      isFailing = false;
    } catch (error) {
      if (!isFailing && !signal.aborted) toastError(error);
      isFailing = true;
      goOn = ![403, 404].includes(error.status);
    }
  }
}

/** An element with a method `show(data)`. It is redrawn only when the data differs, and keeps the keyboard's place. */
export function region(render) {
  const element = h("div", { class: "region" });
  const controls = () => [...element.querySelectorAll("a, button")];
  let shown;
  element.show = (data) => {
    const wanted = JSON.stringify(data);
    if (wanted === shown) return element;
    shown = wanted;
    const focused = controls().find((control) => control === document.activeElement);
    fill(element, render(data));
    const isSame = (control) => control.href === focused.href && control.textContent === focused.textContent;
    if (focused) controls().find(isSame)?.focus({ preventScroll: true });
    return element;
  };
  return element;
}
