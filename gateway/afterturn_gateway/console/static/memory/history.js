// Changes to memory as diffs, each with its undo.

import { get, idOf, invoke, list, rootOf } from "../api.js";
import { address, go, here, refresh } from "../navigation.js";
import { storeTrail } from "../stores.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge, toast } from "../ui/feedback.js";
import { time } from "../ui/format.js";
import { empty, page, pager } from "../ui/layout.js";
import { entryDiff } from "./diff.js";
import { memoryFrame } from "./frame.js";

export async function historyPage({ name, query: { actor, page: pageToken } }) {
  const store = rootOf(name);
  const changes = await changeList(store, { actor_id: actor, page_token: pageToken });
  return memoryFrame({ store, actor, tab: "History" }, changes);
}

export async function changePage({ name }) {
  const change = await get(name);
  return page({ trail: storeTrail(rootOf(name), change.actor_id), title: `Change ${idOf(name)}` }, changeCard(change));
}

export async function changeList(store, query) {
  const { items, next } = await list(`${store}/changes`, "memory_changes", { page_size: 20, ...query });
  if (!items.length)
    return empty("No changes yet", "Run a pipeline or write an entry. Every write appears here as a diff.");
  const changes = await Promise.all(items.map((change) => get(change.name)));
  return [changes.map(changeCard), pager(next)];
}

function changeCard(change) {
  async function undo() {
    await invoke(change.name, "revert");
    // Undoing an entry's creation deletes it, and its page with it.
    const isGone = change.entries.some(({ before, after }) => !before && after.name === here().name);
    if (isGone) go(address(`${rootOf(change.name)}/changes`, { actor: change.actor_id }));
    else refresh();
    toast("The change was undone.");
  }

  const title = h(
    "div",
    { class: "title" },
    h("h2", {}, link(`Change ${idOf(change.name)}`, change.name)),
    change.reverted && badge("Undone"),
  );
  const actor = link(change.actor_id, rootOf(change.name), { actor: change.actor_id });
  return h(
    "article",
    { class: "card", id: change.name, tabindex: -1 },
    h(
      "header",
      {},
      h("div", {}, title, h("small", {}, origin(change), " · ", actor, " · ", time(change.create_time))),
      !change.reverted && button("Undo", undo),
    ),
    change.entries?.map(entryDiff),
  );
}

function origin({ reverts, run, source_type: source }) {
  if (reverts) return ["Reverses ", link(`change ${idOf(reverts)}`, reverts)];
  if (run) return ["Distilled by ", link(`run ${idOf(run)}`, run)];
  return source.endsWith("DREAMER") ? "Distilled from a session" : "Written directly";
}
