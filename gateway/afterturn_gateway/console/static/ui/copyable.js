import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./feedback.js";

export function copyable(title, text) {
  const block = h("pre", { class: "text padded" }, text);

  // `navigator.clipboard` is missing where the console is served over plain HTTP.
  function copy() {
    getSelection().selectAllChildren(block);
    if (!document.execCommand("copy"))
      throw new Error("The browser did not allow it. Copy the selected text yourself.");
    getSelection().empty();
    toast("Copied.");
  }

  return h("section", { class: "card" }, h("header", {}, h("h2", {}, title), button("Copy", copy)), block);
}
