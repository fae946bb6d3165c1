// A memory store's actors.

import { exactActorLink, idFinder, listActors } from "../actors.js";
import { get, rootOf } from "../api.js";
import { firstWrite } from "../snippets.js";
import { storeDescription } from "../stores.js";
import { link } from "../ui/controls.js";
import { number, time, visibleId } from "../ui/format.js";
import { empty, pager, table } from "../ui/layout.js";
import { actorPage } from "./actor.js";
import { memoryFrame } from "./frame.js";

export async function memoryStorePage({ name, query }) {
  if (query.actor) return actorPage(rootOf(name), query);
  const { find } = query;
  const [store, found] = await Promise.all([
    get(rootOf(name)),
    listActors(rootOf(name), find, { page_token: query.page }),
  ]);
  const frame = { store: store.name, tab: "Actors", about: storeDescription(store) };
  if (!found.items.length && !find) {
    const advice = "Run a pipeline to distil conversations into this store, or let an agent write entries.";
    const nothing = empty("No memory yet", advice, link("Go to pipelines", "memory-pipelines"));
    return memoryFrame(frame, nothing, await firstWrite(store.name));
  }
  const finder = idFinder(store.name, "Part of an actor's id", find);
  if (!found.items.length)
    return memoryFrame(frame, finder, empty("No actor's id holds this text", "Try a shorter part."));
  const actors = table(found.items, {
    Actor: (actor) => link(visibleId(actor.actor_id), store.name, { actor: actor.actor_id }),
    Entries: (actor) => number(actor.entry_count),
    "Last written": (actor) => time(actor.update_time),
  });
  return memoryFrame(frame, finder, exactActorLink(store.name, find, found), actors, pager(found.next));
}
