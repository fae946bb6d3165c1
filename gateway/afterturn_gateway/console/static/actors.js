// What both kinds of store do with an actor: find one by id, and erase one.

import { idOf, invoke } from "./api.js";
import { address, go } from "./navigation.js";
import { button, lookup } from "./ui/controls.js";
import { openDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { toast } from "./ui/feedback.js";

export const actorLookup = (store) =>
  lookup("Actor", { placeholder: "Actor id" }, "Open", (actor) => go(address(store, { actor })));

export function eraseButton(store, actor, consequence) {
  async function erase() {
    await invoke(`${store}/actors`, "erase", { actor_id: actor });
    go(address(store));
    toast(`The actor was erased from ${idOf(store)}.`);
  }
  const warning = h("p", {}, consequence, " ", h("strong", {}, "This cannot be undone."));
  return button("Erase", () => openDialog(`Erase ${actor}?`, warning, "Erase", erase, "danger"), "danger");
}
