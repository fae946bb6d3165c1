import { address } from "../navigation.js";
import { h } from "./dom.js";
import { toastError } from "./feedback.js";

export const link = (content, name, query) => h("a", { href: address(name, query) }, content);

/** Runs one action at a time for a control. Unlike `disabled`, `aria-disabled` lets it keep the keyboard's focus. */
export async function perform(control, action, report) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    await action();
  } catch (error) {
    report(error);
  } finally {
    control.ariaDisabled = null;
  }
}

// By a double click's second click, the first may have put another button under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("a, button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** The style is "primary", "danger" or "quiet". */
export function button(label, action, style) {
  const control = h(
    "button",
    { type: "button", class: style, click: () => perform(control, action, toastError) },
    label,
  );
  return control;
}

export const submitButton = (label, style = "primary") => h("button", { type: "submit", class: style }, label);

/** `options` are pairs of value and label. */
export function select(name, options, chosen) {
  const choices = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { name, required: true }, choices);
}

/** One field and its button, on a line. */
export function lookup(label, attributes, verb, open) {
  const input = h("input", { "aria-label": label, ...attributes });
  function submit(event) {
    event.preventDefault();
    open(input.value);
  }
  return h("form", { class: "lookup", submit }, input, submitButton(verb, ""));
}
