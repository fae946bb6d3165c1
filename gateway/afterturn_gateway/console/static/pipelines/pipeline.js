// One pipeline: its settings, its runs, and starting another.

import { get, idOf, list, post, remove, rootOf } from "../api.js";
import { address, go } from "../navigation.js";
import { button, link } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, number, time } from "../ui/format.js";
import { empty, page, pager, properties, section, table } from "../ui/layout.js";
import { poll, region } from "../ui/live.js";
import { TRIGGERS, editPipeline } from "./form.js";
import { actorProgress, entryCounts, runBadges, tokensUsed } from "./status.js";

export async function pipelinePage({ name, query, signal }) {
  const readRuns = () => list(`${rootOf(name)}/runs`, "pipeline_runs", { page_size: 20, page_token: query.page });
  const [pipeline, firstRuns] = await Promise.all([get(rootOf(name)), readRuns()]);
  const runs = region(runTable).show(firstRuns);
  // A schedule or a trigger may start a run at any time.
  poll(signal, async () => Boolean(runs.show(await readRuns())));
  const heading = {
    trail: [link("Pipelines", "memory-pipelines")],
    title: pipeline.display_name,
    about: `Runs with the access of ${pipeline.creator_user_id}.`,
    actions: actions(pipeline),
  };
  return page(heading, settings(pipeline), section("Runs", runs));
}

function actions(pipeline) {
  const fromStart = h("input", { type: "checkbox" });

  async function start(isDry) {
    const run = await post(`${pipeline.name}/run`, { dry_run: isDry, from_start: fromStart.checked });
    go(address(run.name));
  }

  function confirmDeletion() {
    const warning = h("p", {}, "Its runs and checkpoints will be deleted. The memory that it wrote stays.");
    const deletePipeline = () => remove(pipeline.name).then(() => go(address("memory-pipelines")));
    openDialog(`Delete ${pipeline.display_name}?`, warning, "Delete", deletePipeline, "danger");
  }

  return [
    h(
      "label",
      { class: "option", title: "Ignore checkpoints and read every session again" },
      fromStart,
      "From the start",
    ),
    button("Run", () => start(false), "primary"),
    button("Dry run", () => start(true)),
    button("Edit", () => editPipeline(pipeline)),
    button("Delete", confirmDeletion, "danger"),
  ];
}

function settings({ dreamer_policy: policy, ...pipeline }) {
  const store = (name) => link(idOf(name), name);
  const pairs = [
    ["Reads", store(pipeline.session_store)],
    ["Writes", store(pipeline.memory_store)],
    ["Model", policy.model ?? "The server's default"],
    ["Trigger", TRIGGERS[policy.trigger]],

    ["Schedule (UTC)", policy.schedule && h("code", {}, policy.schedule)],
    ["Next run", pipeline.next_run_time && time(pipeline.next_run_time)],
    ["Session filter", policy.session_filter && h("code", {}, policy.session_filter)],
    ["Budget per run", policy.max_tokens_per_run && count(policy.max_tokens_per_run, "token")],
  ];
  const instructions =
    policy.instructions && properties([["Instructions", h("p", { class: "text" }, policy.instructions)]], "columns");
  return h("div", { class: "card padded stack" }, properties(pairs, "columns"), instructions);
}

function runTable({ items, next }) {
  if (!items.length)
    return empty("No runs yet", "Start with a dry run: it shows what would be remembered, and writes nothing.");
  const runs = table(items, {
    Run: (run) => link(`Run ${idOf(run.name)}`, run.name),
    State: runBadges,
    Started: (run) => time(run.create_time),
    Actors: (run) => actorProgress(run.stats),
    Entries: (run) => entryCounts(run.stats),
    Tokens: (run) => number(tokensUsed(run.stats)),
  });
  return [runs, pager(next)];
}
