// Forms that save once, keep what was typed when that fails, and show an error at the field that caused it.

import { perform } from "./controls.js";
import { fill, h } from "./dom.js";
import { valuesIn } from "./drafts.js";
import { errorNote, toastError } from "./feedback.js";

// The server's message about a bad value begins with the field's path, such as `dreamer_policy.schedule`.
const API_FIELD = /^(?:\w+\.)*(\w+)(?=[ :])/;

let fieldCount = 0;

/** Give the control the name of its field in the API, and the server's errors about it are shown under it. */
export function field(label, control, hint) {
  const id = `field-${++fieldCount}`;
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    control,
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}

/** For `save` to throw. */
export const fieldError = (name, message) => Object.assign(new Error(message), { field: name });

export const controlOf = (form, name) => form.querySelector(`[name="${name}"]`);

export const labelOf = (control) => control.labels[0].textContent;

/** Shows something above the form's buttons, until it is next submitted. */
export const tell = (form, ...content) =>
  fill(form.querySelector(".outcome"), content).scrollIntoView({ block: "nearest" });

/** `save` gets the fields' values by name, and the form. The last of `content` holds the buttons. */
export function form(save, ...content) {
  const outcome = h("div", { class: "outcome stack" });
  const element = h("form", { class: "stack", submit }, content.slice(0, -1), outcome, content.at(-1));

  async function saveValues() {
    outcome.replaceChildren();
    element.querySelectorAll("[aria-invalid]").forEach(unmark);
    element.ariaBusy = "true";
    try {
      await save(valuesIn(element), element);
    } finally {
      element.ariaBusy = null;
    }
  }

  function submit(event) {
    event.preventDefault();
    perform(element.querySelector("[type=submit]"), saveValues, (error) => report(element, error));
  }

  return element;
}

export function report(form, error) {
  const [path, name] = (error.code === "INVALID_PARAMETER_VALUE" && API_FIELD.exec(error.message)) || [];
  const control = controlOf(form, error.field ?? name);
  if (error.status === 401) return;
  if (!form.isConnected) toastError(error);
  else if (!control) tell(form, errorNote(error.message));
  else mark(control, error.field ? error.message : labelOf(control) + error.message.slice(path.length));
}

function mark(control, message) {
  control.ariaInvalid = "true";
  control.after(h("small", { id: `${control.id}-error`, role: "alert" }, message));
  control.addEventListener("input", () => unmark(control), { once: true });
  control.focus();
}

function unmark(control) {
  control.ariaInvalid = null;
  document.getElementById(`${control.id}-error`)?.remove();
}
