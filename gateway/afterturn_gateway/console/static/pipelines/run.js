// One run, live: its progress, what it did for each actor, and cancelling, applying or undoing it.

import { get, idOf, invoke, list, rootOf } from "../api.js";
import { address, refresh } from "../navigation.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { errorNote, note } from "../ui/feedback.js";
import { number, time } from "../ui/format.js";
import { page, properties, section, tabs } from "../ui/layout.js";
import { poll, region } from "../ui/live.js";
import { resultList } from "./results.js";
import { actorProgress, actorsDone, entryCounts, isPreview, runBadges, tokensUsed } from "./status.js";

export async function runPage({ name, query, signal }) {
  const pipeline = await get(rootOf(name));
  const status = region(runBadges);
  const actions = region((run) => actionButtons(name, run));
  const summary = region(summaryView);
  const filters = region((run) => run.hasFailures && stateFilter(name, run.phase, query.state));
  const results = region((shown) => resultList(pipeline.memory_store, shown));

  async function update() {
    // The run is read first: once it has ended, the results read after it are final.
    const run = await get(name);
    const filter = { page_size: 25, page_token: query.page, state: query.state };
    const { items, next } = await list(`${name}/actors`, "actor_results", filter);
    const { state, phase, dry_run } = run;
    for (const part of [status, actions]) part.show({ state, phase, dry_run });
    summary.show(run);
    filters.show({ phase, hasFailures: run.stats.actors_failed > 0 });
    results.show({ items, next, isRunning: state === "RUNNING", isFiltered: Boolean(query.state) });
    return state === "RUNNING";
  }

  if (await update()) poll(signal, update);
  const trail = [link("Pipelines", "memory-pipelines"), link(pipeline.display_name, pipeline.name)];
  const heading = { trail, title: `Run ${idOf(name)}`, status: h("div", { role: "status" }, status), actions };
  return page(heading, summary, section("Actors", filters, results));
}

function actionButtons(name, run) {
  const act = (label, verb, style) => button(label, () => invoke(name, verb).then(refresh), style);
  const { state, phase } = run;
  if (state === "RUNNING") return phase !== "REVERT" && act("Cancel", "cancel", "danger");
  const canApply = isPreview(run) ? state !== "CANCELLED" : phase === "APPLY" && state === "FAILED";
  const canUndo = !isPreview(run) && !(phase === "REVERT" && state === "SUCCEEDED");
  return [canApply && act("Apply", "apply", "primary"), canUndo && act("Undo", "revert")];
}

function summaryView(run) {
  const { stats } = run;
  const figures = [
    ["Actors", actorProgress(stats)],
    ["Items read", number(stats.items_read)],
    ["Entries changed", number(stats.entries_added + stats.entries_updated + stats.entries_deleted)],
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
    ["Unreadable items", stats.items_unreadable && number(stats.items_unreadable)],
  ];
  const progress = {
    "aria-label": "Progress",
    max: stats.actors_total,
    value: stats.actors_total > 0 && actorsDone(stats),
  };
  return [
    run.error && errorNote(run.error),
    isPreview(run) &&
      run.state !== "CANCELLED" &&
      note("This is a preview. Nothing is written to memory until you apply it."),
    run.notices?.map((notice) => note(notice)),
    h(
      "div",
      { class: "card padded stack" },
      properties(figures, "columns figures"),
      run.state === "RUNNING" && h("progress", progress),
      properties(details, "columns"),
    ),
  ];
}

/** Leads to the few actors that went wrong among thousands. */
function stateFilter(name, phase, current) {
  const states = phase === "DISTIL" ? ["FAILED"] : ["FAILED", "CONFLICT"];
  const label = (state) => ({ FAILED: "With errors", CONFLICT: "With conflicts" })[state] ?? "All";
  return tabs(
    [undefined, ...states].map((state) => [label(state), address(name, { state })]),
    label(current),
  );
}
