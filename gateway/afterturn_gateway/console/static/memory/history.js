// Changes to memory as diffs, each with its undo.

import { canWrite } from "../access.js";
import { get, idOf, list, rootOf } from "../api.js";
import { storeTrail } from "../stores.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { time, visibleId } from "../ui/format.js";
import { empty, page, pager } from "../ui/layout.js";
import { entryDiff } from "./diff.js";
import { memoryFrame } from "./frame.js";
import { redoButton, undoButton } from "./undo.js";

export async function historyPage({ name, query: { actor, entry, page: pageToken } }) {
  const store = rootOf(name);
  const changes = await changeList(store, { actor_id: actor, memory_entry_id: entry, page_token: pageToken });
  const scope = entry && h("p", { class: "muted" }, "Only one entry's changes. ", link("Show all", name, { actor }));
  return memoryFrame({ store, actor, tab: "History" }, scope, changes);
}

export async function changePage({ name }) {
  const [change, writable] = await Promise.all([get(name), canWrite(name)]);
  const heading = { trail: storeTrail(rootOf(name), change.actor_id), title: `Change ${idOf(name)}` };
  return page(heading, changeCard(change, writable));
}

export async function changeList(store, query) {
  const { items, next } = await list(`${store}/changes`, "memory_changes", { page_size: 20, ...query });
  if (!items.length) return empty("No changes", "Every write appears here as a diff, until its actor is erased.");
  const [writable, ...changes] = await Promise.all([canWrite(store), ...items.map((change) => get(change.name))]);
  const reversalOf = (change) => changes.find((other) => other.reverts === change.name);
  return [changes.map((change) => changeCard(change, writable, reversalOf(change))), pager(next)];
}

function changeCard(change, writable, reversal) {
  const title = h(
    "div",
    { class: "title" },
    h("h2", {}, link(`Change ${idOf(change.name)}`, change.name)),
    change.reverted && badge("Undone"),
  );
  const actor = link(visibleId(change.actor_id), rootOf(change.name), { actor: change.actor_id });
  const action = change.reverted ? reversal && redoButton(reversal) : undoButton(change);
  return h(
    "article",
    { class: change.reverted ? "card past" : "card", id: change.name, tabindex: -1 },
    h(
      "header",
      {},
      h("div", {}, title, h("small", {}, origin(change), " · ", actor, " · ", time(change.create_time))),
      writable && action,
    ),
    change.entries?.map(entryDiff),
  );
}

function origin({ reverts, run, facts = [], source_type: source }) {
  if (reverts) return ["Reverses ", link(`change ${idOf(reverts)}`, reverts)];
  if (run) return ["Distilled by ", link(`run ${idOf(run)}`, run)];
  if (facts.length && facts.every((fact) => fact.action === "EXPIRED")) return "Expired";
  return source.endsWith("DREAMER") ? "Distilled from a session" : "Written directly";
}
