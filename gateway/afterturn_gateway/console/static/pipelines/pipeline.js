// One pipeline: its settings, its runs, and starting another.

import { canWrite, permissionOn } from "../access.js";
import { get, idOf, list, post, rootOf } from "../api.js";
import { address, go } from "../navigation.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/feedback.js";
import { count, number, time } from "../ui/format.js";
import { empty, page, pager, properties, section, table } from "../ui/layout.js";
import { poll, region } from "../ui/live.js";
import { confirmDeletion } from "./deletion.js";
import { SPEAKERS, TRIGGERS, editPipeline } from "./form.js";
import { actorProgress, entriesChanged, entryCaveat, entryCounts, runBadges, tokensUsed } from "./status.js";

export async function pipelinePage({ name, query, caller, signal }) {
  const pipeline = await get(rootOf(name));
  const obstacle = await obstacleTo(pipeline, caller);
  const runs = region(runTable);
  const starters = region((busy) => (busy ? link(`Run ${idOf(busy)} is in progress`, busy) : startButtons(pipeline)));

  async function update() {
    const found = await list(`${pipeline.name}/runs`, "pipeline_runs", { page_size: 20, page_token: query.page });
    runs.show(found);
    // A run for one actor is in nobody's way.
    starters.show(found.items.find((run) => run.state === "RUNNING" && !run.actor_id)?.name ?? "");
    // A schedule or a trigger may start a run at any time.
    return true;
  }

  await update();
  poll(signal, update);
  const heading = {
    trail: [link("Pipelines", "memory-pipelines")],
    title: pipeline.display_name,
    about: `Runs with the access of ${pipeline.creator_user_id}.`,
    actions: [
      !obstacle && starters,
      button("Edit", () => editPipeline(pipeline)),
      button("Delete", () => confirmDeletion(pipeline), "danger"),
    ],
  };
  return page(heading, obstacle && note(obstacle), settings(pipeline), section("Runs", runs));
}

/** Why every run would fail, in words. Runs act as the creator, whose access only they can ask about. */
export async function obstacleTo({ creator_user_id: creator, session_store: reads, memory_store: writes }, caller) {
  if (caller.name !== creator) return undefined;
  const [mayRead, mayWrite] = await Promise.all([permissionOn(reads), canWrite(writes)]);
  const lack = (!mayWrite && `write ${idOf(writes)}`) || (!mayRead && `read ${idOf(reads)}`);
  return lack && `This pipeline cannot run: you may no longer ${lack}, or it was deleted. Ask for a grant.`;
}

function startButtons(pipeline) {
  const fromStart = h("input", { type: "checkbox" });

  async function start(isDry) {
    const run = await post(`${pipeline.name}/run`, { dry_run: isDry, from_start: fromStart.checked });
    go(address(run.name));
  }

  const option = { class: "option", title: "Ignore checkpoints and read every session again" };
  return [
    h("label", option, fromStart, "From the start"),
    button("Run", () => start(false), "primary"),
    button("Dry run", () => start(true)),
  ];
}

function settings({ dreamer_policy: policy, ...pipeline }) {
  const { trigger, schedule, min_new_items: items = 10, quiet_period: quiet = "1800s" } = policy;
  const store = (name) => link(idOf(name), name);
  const due = `${count(items, "new item")}, or ${count(parseFloat(quiet), "quiet second")}`;
  const pairs = [
    ["Reads", store(pipeline.session_store)],
    ["Writes", store(pipeline.memory_store)],
    ["Model", policy.model ?? "The server's default"],
    ["Trigger", TRIGGERS[trigger]],
    ["Schedule (UTC)", trigger === "SCHEDULED" && (schedule ? h("code", {}, schedule) : "Every 24 hours")],
    ["Next run", pipeline.next_run_time && time(pipeline.next_run_time)],
    ["Distils an actor after", trigger === "ALWAYS_ON" && due],
    ["Session filter", policy.session_filter && h("code", {}, policy.session_filter)],
    ["Budget per run", policy.max_tokens_per_run && count(policy.max_tokens_per_run, "token")],
    ["Time zone", policy.time_zone],
    ["Remembers", policy.remember_assistant && SPEAKERS.true],
  ];
  const instructions =
    policy.instructions && properties([["Instructions", h("p", { class: "text" }, policy.instructions)]], "columns");
  return h("div", { class: "card padded stack" }, properties(pairs, "columns"), instructions);
}

function runTable({ items, next }) {
  if (!items.length)
    return empty("No runs yet", "Start with a dry run: it shows what would be remembered, and writes nothing.");
  const caveat = (run) => entriesChanged(run.stats) > 0 && entryCaveat(run) && h("small", {}, ` (${entryCaveat(run)})`);
  const runs = table(items, {
    Run: (run) => link(`Run ${idOf(run.name)}`, run.name),
    State: runBadges,
    Started: (run) => time(run.create_time),
    Actors: actorProgress,
    Entries: (run) => [entryCounts(run.stats), caveat(run)],
    Tokens: (run) => number(tokensUsed(run.stats)),
  });
  return [runs, pager(next)];
}
