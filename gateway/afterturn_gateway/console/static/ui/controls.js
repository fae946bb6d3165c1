import { address } from "../navigation.js";
import { fill, h } from "./dom.js";
import { errorNote, toastError } from "./feedback.js";

let fieldCount = 0;

export const link = (content, name, query) => h("a", { href: address(name, query) }, content);

/** Runs one action at a time for a control. Unlike `disabled`, `aria-disabled` lets it keep the keyboard's focus. */
async function perform(control, action, report) {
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

/** `save` gets the fields' values by name. If it throws, the form shows the message and keeps what was typed. */
export function form(save, ...content) {
  const failure = h("div");
  function submit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    const report = (error) => fill(failure, errorNote(error.message)).scrollIntoView({ block: "nearest" });
    perform(event.target.querySelector("[type=submit]"), () => save(values), report);
  }
  return h("form", { class: "stack", submit }, content, failure);
}

export function field(label, control, hint) {
  control.id = `field-${++fieldCount}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  const help = hint && h("small", { id: `${control.id}-hint` }, hint);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, help);
}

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
