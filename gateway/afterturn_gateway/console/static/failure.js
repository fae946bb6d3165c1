// The page for an address that could not be shown: what happened, and where to go from here.

import { get, idOf, rootOf } from "./api.js";
import { refresh } from "./navigation.js";
import { button, link } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { errorNote } from "./ui/feedback.js";
import { page } from "./ui/layout.js";

const AREAS = new Map([
  ["session-stores", { all: "All session stores", gone: "This session store does not exist." }],
  ["memory-stores", { all: "All memory stores", gone: "This memory store does not exist." }],
  ["memory-pipelines", { all: "All pipelines", gone: "This pipeline was deleted, or is someone else's." }],
  ["principals", { all: "All principals", gone: "This principal does not exist." }],
]);
const GONE = new Map([
  ["sessions", "This session is not in the store. It may have been deleted, or its actor erased."],
  ["entries", "This entry is not in memory. If it was deleted, its history can bring it back."],
  ["facts", "This fact is not in memory. It may have been deleted, or taken back by the user."],
  ["changes", "This change is not in the history. It may be too old, or its actor was erased."],
  ["runs", "This run is no longer kept."],
]);

export async function failurePage(error, { name, query }) {
  const retry = button("Try again", refresh);
  if (![403, 404].includes(error.status)) {
    // An address that was cut short, or a page of a list that has changed, fails every time.
    const isBadQuery = error.status === 400 && Object.keys(query).length > 0;
    const way = isBadQuery ? link("Open the page afresh", name) : retry;
    return page({ title: "This page did not load" }, errorNote(error.message), h("div", {}, way));
  }

  const [collection, id, kind] = name.split("/");
  const area = AREAS.get(collection);
  const parent = area && id && (await get(rootOf(name)).catch(() => undefined));
  const isDenied = error.status === 403;
  const ways = [
    kind === "sessions" && query.fact?.startsWith("memory-stores/") && link("The fact that cites it", query.fact),
    !isDenied && parent && waysWithin(parent, name),
    area && id && link(area.all, collection),
    link("Overview", ""),
  ];
  const gone = (parent ? GONE.get(kind) : id && area?.gone) ?? "The console has no page at this address.";
  return page(
    { title: isDenied ? "No access" : "Not found" },
    h("p", { class: "note", role: "alert" }, isDenied ? denial(error, collection, parent) : gone),
    h("div", { class: "pager" }, ways),
    isDenied && h("div", {}, retry),
  );
}

function denial(error, collection, store) {
  if (!store || !collection.endsWith("stores")) return error.message;
  return `You may not read ${idOf(store.name)}. Its creator, ${store.creator_user_id}, or an admin can grant you READ.`;
}

function waysWithin(parent, name) {
  const kind = name.split("/")[2];
  const history = `${parent.name}/changes`;
  return [
    kind === "entries" && link("This entry's history", history, { entry: idOf(name) }),
    kind === "facts" && link("The store's history", history),
    link(`Go to ${parent.display_name ?? idOf(parent.name)}`, parent.name),
  ];
}
