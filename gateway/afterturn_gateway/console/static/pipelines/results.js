// What a run did, or proposes, for each actor.

import { entryDiff } from "../memory/diff.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { empty, pager } from "../ui/layout.js";
import { entryCounts, stateBadge, tokensUsed } from "./status.js";

const EXPLANATIONS = {
  SKIPPED: "The new items held nothing to read.",
  DEFERRED: "The run ended before this actor's turn. The next one goes on from here.",
};

export function resultList(store, { items, next, isRunning, isFiltered }) {
  if (items.length) return [items.map((result) => resultCard(store, result)), pager(next)];
  if (isFiltered) return empty("No such actors", "Choose All to see the others.");
  if (isRunning) return empty("Looking for new conversations", "Actors appear here as they are found.");
  return empty("No actor was read", "Run the pipeline again once there are new conversations, or from the start.");
}

function resultCard(store, { actor_id: actor, state, error, stats = {}, changes = [], more_remain: moreRemain }) {
  const figures = [
    entryCounts(stats),
    `${count(stats.items_read, "item")} read`,
    tokensUsed(stats) && count(tokensUsed(stats), "token"),
  ];
  const remark = EXPLANATIONS[state] ?? (moreRemain && "More items remain for the next run.");
  return h(
    "article",
    { class: "card" },
    h(
      "header",
      {},
      h("div", { class: "title" }, h("h3", {}, link(actor, store, { actor })), stateBadge(state)),
      h("small", {}, figures.filter(Boolean).join(" · ")),
    ),
    error && h("div", { class: "padded" }, h("p", { class: "note bad" }, error)),
    changes.map((change) => change.entries?.map(entryDiff)),
    remark && h("p", { class: "padded muted" }, remark),
  );
}
