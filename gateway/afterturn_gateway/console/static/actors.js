// Finds actors by a part of their id, in either kind of store.

import { list } from "./api.js";
import { address, go } from "./navigation.js";
import { link, lookup } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { visibleId } from "./ui/format.js";

export const listActors = (store, find, query) => list(`${store}/actors`, "actors", { id_contains: find, ...query });

export function idFinder(store, label, find) {
  const field = { type: "search", placeholder: label, value: find, maxlength: 255, autofocus: Boolean(find) };
  return lookup(label, field, "Find", (text) => go(address(store, { find: text.trim() })));
}

/** A short id may be part of more ids than one page shows. */
export function exactActorLink(store, find, { items, next }) {
  const isHidden = find && next && !items.some((actor) => actor.actor_id === find);
  return isHidden && h("small", {}, link(`Open the id “${visibleId(find)}” itself`, store, { actor: find }));
}
