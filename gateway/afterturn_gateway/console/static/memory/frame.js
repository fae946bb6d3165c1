// The heading and tabs that the pages of a memory store, or of one actor in it, share.

import { canWrite } from "../access.js";
import { idOf } from "../api.js";
import { contextLink } from "../context.js";
import { eraseLink } from "../erase.js";
import { address } from "../navigation.js";
import { storeTrail } from "../stores.js";
import { visibleId } from "../ui/format.js";
import { page, tabs } from "../ui/layout.js";

export async function memoryFrame({ store, actor, tab, about }, ...content) {
  const heading = actor
    ? {
        trail: storeTrail(store),
        title: visibleId(actor),
        actions: [contextLink(store, actor), (await canWrite(store)) && eraseLink(actor)],
      }
    : { trail: storeTrail("memory-stores"), title: idOf(store), about };
  const views = [
    [actor ? "Entries" : "Actors", address(store, { actor })],
    actor && ["Timeline", address(`${store}/facts`, { actor })],
    ["History", address(`${store}/changes`, { actor })],
  ];
  return page(heading, tabs(views.filter(Boolean), tab), content);
}
