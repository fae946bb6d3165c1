import { token } from "../api.js";
import { button, submitButton } from "./controls.js";
import { h } from "./dom.js";
import { confirmDiscard, isDraft, watch } from "./drafts.js";
import { clearToast, toastWaiting } from "./feedback.js";
import { form } from "./form.js";
import { number } from "./format.js";

export const LISTED_LOSSES = 12;

export function showDialog(dialog) {
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Opens a modal form. It closes once `save` has succeeded, unless that resolves to false. Closing it does not stop a
 * save, so it comes back if that fails.
 */
export function openDialog(title, content, verb, save, style) {
  const cancel = button("Cancel", () => dialog.close());
  let waiting;

  async function saveAndClose(...given) {
    cancel.textContent = "Close";
    let isDone = false;
    try {
      isDone = (await save(...given)) !== false;
    } finally {
      cancel.textContent = "Cancel";
      if (waiting?.isConnected) clearToast();
      if (isDone) dialog.close();
      else if (!dialog.open && token.get()) showDialog(dialog);
    }
  }

  function closed() {
    if (dialog.open) return;
    dialog.remove();
    if (fields.ariaBusy && token.get()) waiting = toastWaiting("Still working. The result will be shown here.");
  }

  function keepDraft(event) {
    if (isDraft(fields) && !fields.ariaBusy && !confirmDiscard()) event.preventDefault();
  }

  const fields = watch(form(saveAndClose, content, h("div", { class: "actions" }, cancel, submitButton(verb, style))));
  const attributes = { class: "card", "aria-labelledby": "dialog-title", close: closed, cancel: keepDraft };
  const dialog = h("dialog", attributes, h("h2", { id: "dialog-title" }, title), fields);
  showDialog(dialog);
}

/** Asks before `act`, which should end by showing its result. `losses` lists what will go, or the first of `total`. */
export function confirmLoss({ title, intro, losses = [], total = losses.length, warning, verb, act }) {
  const listed = losses.slice(0, LISTED_LOSSES);
  const rows = total > listed.length ? [...listed, `and ${number(total - listed.length)} more`] : listed;
  const content = [
    h("p", {}, intro),
    rows.length > 0 &&
      h(
        "ul",
        { class: "bullets" },
        rows.map((loss) => h("li", {}, loss)),
      ),
    warning && h("p", {}, h("strong", {}, warning)),
  ];
  openDialog(title, content, verb, act, "danger");
}
