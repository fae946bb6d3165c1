// The heading and tabs that the pages of a memory store, or of one actor in it, share.

import { eraseButton } from "../actors.js";
import { idOf } from "../api.js";
import { address } from "../navigation.js";
import { storeTrail } from "../stores.js";
import { page, tabs } from "../ui/layout.js";

const ERASURE =
  "This actor's entries, history and quotes will be removed from this store, and nothing they have said so far will be distilled into it again.";

export function memoryFrame({ store, actor, tab, about }, ...content) {
  const heading = actor
    ? { trail: storeTrail(store), title: actor, actions: eraseButton(store, actor, ERASURE) }
    : { trail: storeTrail("memory-stores"), title: idOf(store), about };
  const views = [
    [actor ? "Entries" : "Actors", address(store, { actor })],
    ["History", address(`${store}/changes`, { actor })],
  ];
  return page(heading, tabs(views, tab), content);
}
