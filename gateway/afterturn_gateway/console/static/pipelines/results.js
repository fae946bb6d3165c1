// What a run did, or proposes, for each actor.

import { list, listAll, unlessUnavailable } from "../api.js";
import { entryDiff } from "../memory/diff.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { count, visibleId } from "../ui/format.js";
import { oneTabStop } from "../ui/keyboard.js";
import { empty, pager } from "../ui/layout.js";
import { longText } from "../ui/long-text.js";
import { forPeople } from "../wording.js";
import { isKeepable, rejections } from "./rejections.js";
import { entryCounts, tokensUsed } from "./status.js";

const STATES = {
  PENDING: ["Pending", "busy"],
  FAILED: ["Failed", "bad"],
  CONFLICT: ["Conflict", "bad"],
  SKIPPED: ["Skipped"],
  DEFERRED: ["Not reached", "warning"],
};

/** A change has no name while it is only proposed. */
export const isInMemory = (change) => Boolean(change.name) && !change.reverted;

/** Whether the actor's changes are a thing of the past, or a proposal that was not taken up. */
function isOvertaken({ state, changes = [] }, phase) {
  const isStranded = phase === "APPLY" && state !== "PENDING" && changes.some((change) => !change.name);
  return state === "CONFLICT" || isStranded || changes.some((change) => change.reverted);
}

/** Makes the function that reads a page of results. Those that need it come with their actor's `memory`. */
export function resultReader(run, store, query) {
  const memories = new Map();

  async function withMemory(result, phase) {
    if (!isOvertaken(result, phase) && !result.rejected_facts?.some(isKeepable)) return result;
    // It is read again only when the run has moved on for this actor.
    const key = JSON.stringify(result);
    if (!memories.has(key)) {
      const entries = listAll(`${store}/entries`, "managed_memory_entries", { actor_id: result.actor_id });
      memories.set(key, await entries.catch(unlessUnavailable));
    }
    return { ...result, memory: memories.get(key) };
  }

  return async function read(phase) {
    const { items, next } = await list(`${run}/actors`, "actor_results", { page_size: 25, ...query });
    return { items: await Promise.all(items.map((result) => withMemory(result, phase))), next };
  };
}

export function resultList({ items, next, isFiltered, ...run }) {
  const cards = items.map((result) => resultCard(result, run));
  if (cards.length) return [oneTabStop(h("div", { class: "stack" }, cards)), pager(next)];
  if (isFiltered) return empty("No such actors", "Choose All to see the others.");
  if (run.isRunning) return empty("Looking for new conversations", "Actors appear here as they are found.");
  return empty("No actor was read", "Run the pipeline again once there are new conversations, or from the start.");
}

function resultCard(result, run) {
  const { actor_id: actor, error, stats = {}, changes = [] } = result;
  const isPast = isOvertaken(result, run.phase);
  const figures = stats.items_read > 0 && [
    !isPast && entryCounts(stats),
    `${count(stats.items_read, "item")} read`,
    tokensUsed(stats) && count(tokensUsed(stats), "token"),
  ];
  const edits = changes.flatMap((change) => change.entries ?? []);
  const remark = remarkOn(result, run);
  return h(
    "article",
    { class: "card", id: `actor-${actor}`, tabindex: -1 },
    h(
      "header",
      {},
      h("div", { class: "title" }, h("h3", {}, link(visibleId(actor), run.store, { actor })), stateBadge(result, run)),
      figures && h("small", {}, figures.filter(Boolean).join(" · ")),
    ),
    error && h("div", { class: "padded" }, h("p", { class: "note bad" }, forPeople(error))),
    isPast ? presentView(result, edits, run.store) : edits.map(entryDiff),
    rejections(result, run),
    remark && h("p", { class: "padded muted" }, remark),
  );
}

function stateBadge({ state, changes = [] }, { isPreview }) {
  if (state !== "SUCCEEDED") return badge(...STATES[state]);
  if (changes.length && changes.every((change) => change.reverted)) return badge("Undone");
  return isPreview ? badge("Proposed", "busy") : badge("Done", "good");
}

function remarkOn({ state, stats, more_remain: moreRemain }, { phase, isPreview }) {
  if (state === "SKIPPED") return "The new items held nothing to read.";
  if (phase === "REVERT" || !["SUCCEEDED", "DEFERRED"].includes(state)) return undefined;
  const when = stats?.items_read ? "during" : "before";
  if (state === "DEFERRED") return `The run ended ${when} this actor's turn. The next one goes on from here.`;
  if (!moreRemain) return undefined;
  return isPreview ? "This previews only the first of the actor's new items." : "More items remain for the next run.";
}

/** Each entry as it is now, and folded under them what the run had done or proposed. */
function presentView({ actor_id: actor, state, error = "", changes, memory }, edits, store) {
  if (!memory || !edits.length) return undefined;
  const wasWritten = Boolean(changes[0].name);
  const placeOf = (entry) => JSON.stringify([entry.path, entry.session_id]);
  const current = new Map(memory.map((entry) => [placeOf(entry), entry]));

  function entryNow([place, [{ path, before }]]) {
    const entry = current.get(place);
    const hasMovedOn = wasWritten ? error.startsWith(`${path} `) : entry?.etag !== before?.etag;
    return h(
      "div",
      { class: "diff" },
      h(
        "div",
        { class: "title" },
        h("code", {}, entry ? link(path, entry.name) : path),
        state === "CONFLICT" && hasMovedOn && badge("In conflict", "bad"),
        h("small", {}, entry ? "In memory now:" : "Not in memory."),
      ),
      entry && h("div", { class: "lines now" }, longText("p", entry.content ?? "")),
    );
  }

  const history = wasWritten && h("p", {}, link("Undo or redo it in the history", `${store}/changes`, { actor }));
  const label = wasWritten ? "What the run had written" : "What the run had proposed";
  return [
    [...Map.groupBy(edits, ({ before, after }) => placeOf(after ?? before))].map(entryNow),
    h("details", { class: "stored past" }, h("summary", {}, label), edits.map(entryDiff), history),
  ];
}
