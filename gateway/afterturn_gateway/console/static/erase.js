// The one place that erases an actor. It first shows what each store holds, so that a mistyped id erases nothing.

import { storesWithPermissions } from "./access.js";
import { listActors } from "./actors.js";
import { idOf, invoke, list } from "./api.js";
import { address, go, refresh } from "./navigation.js";
import { STORE_KINDS } from "./stores.js";
import { button, link, lookup } from "./ui/controls.js";
import { confirmLoss } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { toast } from "./ui/feedback.js";
import { count, visibleId } from "./ui/format.js";
import { empty, page, section, table } from "./ui/layout.js";

const SIMILAR_IDS = 5;

const holdsSessions = (name) => name.startsWith("session-stores/");
const storeLabel = (name) => `${holdsSessions(name) ? "session" : "memory"} store ${idOf(name)}`;

export const eraseLink = (actor) => h("a", { class: "button danger", href: address("erase", { actor }) }, "Erase…");

export async function erasePage({ query: { actor }, caller }) {
  const field = { placeholder: "Actor id", value: actor, required: true, maxlength: 255 };
  return page(
    { title: "Erase an actor", about: "Removes a person's conversations and memory from every store, for good." },
    lookup("Actor id", field, "Look up", (id) => go(address("erase", { actor: id }))),
    actor && (await findings(actor, caller)),
  );
}

async function findings(actor, caller) {
  const kinds = Object.values(STORE_KINDS);
  const stores = (await Promise.all(kinds.map((kind) => storesWithPermissions(kind, caller)))).flat();
  const readable = stores.filter((store) => store.permission);
  const closed = stores.filter((store) => !store.permission);
  const looked = await Promise.all(readable.map(async (store) => ({ ...store, held: await heldIn(store, actor) })));
  const holders = looked.filter((store) => store.held);
  return [
    holders.length ? holdings(actor, holders) : await noSuchActor(actor, readable),
    closed.length > 0 &&
      h(
        "details",
        { class: "note" },
        h("summary", {}, `You may not read ${count(closed.length, "store")}. Nothing there is shown or erased.`),
        closed.map((store) => h("p", {}, `The ${storeLabel(store.name)}, created by ${store.creator_user_id}`)),
      ),
  ];
}

/** In words, or false for nothing. */
async function heldIn({ name }, actor) {
  const counted = ({ items, next }, ...noun) =>
    items.length > 0 && (next ? "over " : "") + count(items.length, ...noun);
  if (holdsSessions(name)) {
    const filter = `actor_id = ${JSON.stringify(actor)}`;
    return counted(await list(`${name}/sessions`, "sessions", { filter }), "session");
  }
  const any = { actor_id: actor, page_size: 1 };
  const [entries, facts, changes, proposals] = await Promise.all([
    list(`${name}/entries`, "managed_memory_entries", { actor_id: actor, read_mask: "path" }),
    list(`${name}/facts`, "facts", { ...any, show_past: true }),
    list(`${name}/changes`, "memory_changes", any),
    list(`${name}/proposals`, "proposals", any),
  ]);
  const parts = [
    counted(entries, "entry", "entries"),
    facts.items.length + changes.items.length > 0 && "history",
    proposals.items.length > 0 && "proposed or rejected facts",
  ];
  return parts.filter(Boolean).join(", ");
}

async function noSuchActor(actor, stores) {
  const part = actor.trim() || actor;
  const pages = await Promise.all(stores.map((store) => listActors(store.name, part, { page_size: SIMILAR_IDS })));
  const ids = [...new Set(pages.flatMap(({ items }) => items.map((each) => each.actor_id)))].slice(0, SIMILAR_IDS);
  const similar = ids.map((id, place) => [place ? ", " : "Similar ids: ", link(visibleId(id), "erase", { actor: id })]);
  const advice = `No store that you may read holds anything under the id “${visibleId(actor)}”.`;
  return empty("No such actor", advice, ids.length > 0 && h("p", {}, similar));
}

function holdings(actor, stores) {
  const writable = stores.filter((store) => store.permission === "WRITE");
  const hereOnly = (store) =>
    button("Erase only here", () => confirmErasure(actor, [store], () => eraseIn(store, actor)));
  const everywhere = () => confirmErasure(actor, writable, () => eraseEverywhere(actor));
  return section(
    `What is held about ${visibleId(actor)}`,
    table(stores, {
      Store: ({ name }) => link(idOf(name), name, { actor }),
      Holds: (store) => store.held,
      Erasure: (store) => (writable.includes(store) ? hereOnly(store) : "Stays: you may only read this store"),
    }),
    writable.length > 0 && h("div", {}, button("Erase everywhere", everywhere, "danger")),
  );
}

function confirmErasure(actor, stores, erase) {
  async function act() {
    const result = await erase();
    refresh();
    toast(h("span", {}, result, " ", link("See what is left", "erase", { actor })));
  }
  const isFinal = stores.some(({ name }) => !holdsSessions(name));
  confirmLoss({
    title: `Erase ${visibleId(actor)}?`,
    intro: ["This will be deleted.", isFinal && " What they have said so far will not be distilled there again."],
    losses: stores.map(({ name, held }) => `In the ${storeLabel(name)}: ${held}`),
    warning: "This cannot be undone.",
    verb: "Erase",
    act,
  });
}

async function eraseIn({ name }, actor) {
  await invoke(`${name}/actors`, "erase", { actor_id: actor });
  return `${visibleId(actor)} was erased from the ${storeLabel(name)} only.`;
}

async function eraseEverywhere(actor) {
  const answer = await invoke("actors", "erase", { actor_id: actor });
  const { erased_stores: erased = [], unreached_stores: unreached = [] } = answer;
  const done = erased.length
    ? `${visibleId(actor)} was erased from ${erased.map(idOf).join(", ")}.`
    : `Nothing was erased: no store that you may write held anything of ${visibleId(actor)}.`;
  return unreached.length ? `${done} Not reached: ${count(unreached.length, "store")} that you may not write.` : done;
}
