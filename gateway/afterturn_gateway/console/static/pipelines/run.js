// One run, live: its progress, and what it did for each actor.

import { permissionOn } from "../access.js";
import { get, idOf, list, rootOf } from "../api.js";
import { address } from "../navigation.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/feedback.js";
import { number, time } from "../ui/format.js";
import { page, properties, section, tabs } from "../ui/layout.js";
import { poll, region } from "../ui/live.js";
import { forPeople } from "../wording.js";
import { obstacleTo } from "./pipeline.js";
import { resultList, resultReader } from "./results.js";
import { actionButtons, possibleActions } from "./run-actions.js";
import {
  actorProgress,
  actorsEnded,
  entriesChanged,
  entryCaveat,
  entryCounts,
  errorList,
  isPreview,
  runBadges,
  tokensUsed,
} from "./status.js";

// These lead to the few actors that went wrong among thousands.
const FILTERS = {
  FAILED: { label: "With errors", query: { state: "FAILED" }, count: (stats) => stats.actors_failed },
  CONFLICT: { label: "With conflicts", query: { state: "CONFLICT" }, count: (stats) => stats.actors_failed },
  DEFERRED: { label: "Not reached", query: { state: "DEFERRED" }, count: (stats) => stats.actors_deferred },
  REJECTED: {
    label: "With rejections",
    query: { with_rejections: true },
    count: (stats) => stats.facts_rejected + stats.items_refused,
  },
};

export async function runPage({ name, query, caller, signal }) {
  const pipeline = await get(rootOf(name));
  const store = pipeline.memory_store;
  const [permission, obstacle] = await Promise.all([permissionOn(store), obstacleTo(pipeline, caller)]);
  const filter = FILTERS[query.state];
  const readResults = resultReader(name, store, { ...filter?.query, page_token: query.page });
  const status = region(runBadges);
  const actions = region((verbs) => actionButtons(name, verbs));
  const summary = region(summaryView);
  const filters = region((keys) => keys.length > 0 && filterTabs(name, keys, filter));
  const results = region((shown) => resultList({ store, writable: permission === "WRITE", ...shown }));

  async function update() {
    // The run is read first: once it has ended, the results read after it are final.
    const run = await get(name);
    const [found, matching] = await Promise.all([readResults(run.phase), matchingFilters(run)]);
    const isRunning = run.state === "RUNNING";
    const isWhole = permission && !filter && !query.page && !found.next;
    actions.show(possibleActions(run, { ...found, isWhole, obstacle, hasConflicts: matching.includes("CONFLICT") }));
    for (const part of [status, summary]) part.show(run);
    filters.show(matching);
    results.show({ ...found, phase: run.phase, isPreview: isPreview(run), isRunning, isFiltered: Boolean(filter) });
    return isRunning;
  }

  if (await update()) poll(signal, update);
  const trail = [link("Pipelines", "memory-pipelines"), link(pipeline.display_name, pipeline.name)];
  const heading = { trail, title: `Run ${idOf(name)}`, status: h("div", { role: "status" }, status), actions };
  const unseen = !permission && note(`You may not read ${idOf(store)}, so changes and rejected facts are not shown.`);
  return page(heading, obstacle && note(obstacle), summary, section("Actors", unseen, filters, results));
}

/** The run counts errors and conflicts together, so the server is asked which it has. */
async function matchingFilters({ name, stats }) {
  const matches = async ([key, { query, count }]) =>
    count(stats) > 0 && (await list(`${name}/actors`, "actor_results", { ...query, page_size: 1 })).items.length && key;
  return (await Promise.all(Object.entries(FILTERS).map(matches))).filter(Boolean);
}

function filterTabs(name, keys, current) {
  const targets = keys.map((state) => [FILTERS[state].label, address(name, { state })]);
  return tabs([["All", address(name)], ...targets], current?.label ?? "All");
}

function summaryView(run) {
  const { stats } = run;
  const figures = [
    ["Actors", actorProgress(run)],
    ["Items read", number(stats.items_read)],
    [`Entries ${entryCaveat(run) || "changed"}`, number(entriesChanged(stats))],
    ["Tokens used", number(tokensUsed(stats))],
  ];
  const details = [
    ["Started", time(run.create_time)],
    ["Ended", run.end_time && time(run.end_time)],
    ["Model", run.model],
    ["Entries", entryCounts(stats)],
    ["Sessions read", number(stats.sessions_read)],
    ["Model calls", stats.model_calls && number(stats.model_calls)],
    ["Tokens", tokensUsed(stats) && `${number(stats.input_tokens)} in, ${number(stats.output_tokens)} out`],
    ["Facts rejected", stats.facts_rejected && number(stats.facts_rejected)],
    ["Items refused", stats.items_refused && number(stats.items_refused)],
    ["Unreadable items", stats.items_unreadable && number(stats.items_unreadable)],
  ];
  const progress = {
    "aria-label": "Progress",
    max: stats.actors_total,
    value: stats.actors_total > 0 && actorsEnded(stats),
  };
  const doctor = h("code", {}, "afterturn doctor");
  return [
    run.error && errorList(run.error),
    isPreview(run) && note("This is a preview. Nothing of it has been written to memory."),
    run.notices?.map((notice) => note(forPeople(notice))),
    run.model_trouble && note("Wait, or cancel and run again later: no message is lost. ", doctor, " tests the model."),
    h(
      "div",
      { class: "card padded stack" },
      properties(figures, "columns figures"),
      run.state === "RUNNING" && h("progress", progress),
      properties(details, "columns"),
    ),
  ];
}
