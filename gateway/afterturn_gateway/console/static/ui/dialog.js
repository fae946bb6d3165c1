import { button, form, submitButton } from "./controls.js";
import { h } from "./dom.js";

/** Opens a modal form. It closes once `save` has succeeded, or on Cancel or Escape. */
export function openDialog(title, content, verb, save, style) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: "card", "aria-labelledby": "dialog-title", close: () => dialog.remove() },
    h("h2", { id: "dialog-title" }, title),
    form(
      (values) => save(values).then(close),
      content,
      h("div", { class: "actions" }, button("Cancel", close), submitButton(verb, style)),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
