// A run's state, counts and errors, in words.

import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { number, sentenceCase } from "../ui/format.js";
import { forPeople } from "../wording.js";

const TONES = { RUNNING: "busy", SUCCEEDED: "good", FAILED: "bad", CANCELLED: "warning" };
const LATER_PHASES = {
  APPLY: { RUNNING: "Applying", SUCCEEDED: "Applied", FAILED: "Not fully applied", CANCELLED: "Not fully applied" },
  REVERT: { RUNNING: "Undoing", SUCCEEDED: "Undone", FAILED: "Not fully undone" },
};
// The server begins each round's errors with a count, and gives each cause a line.
const FAILURE_COUNT = /^([\d,]+ actors? failed\.) /gm;

const stateBadge = (state) => badge(sentenceCase(state), TONES[state]);

export const isPreview = (run) => Boolean(run.dry_run) && run.phase === "DISTIL";

/** How a run first ended stays in view through an apply or undo, unless it went well. */
export function runBadges(run) {
  const { state, phase, outcome, stats } = run;
  if (phase !== "DISTIL") {
    const wentWrong = ["FAILED", "CANCELLED"].includes(outcome);
    return [wentWrong && stateBadge(outcome), badge(LATER_PHASES[phase][state], TONES[state])];
  }
  const isCutShort = state === "SUCCEEDED" && stats.actors_deferred > 0;
  return [
    isCutShort ? badge("Stopped early", "warning") : stateBadge(state),
    run.model_trouble && badge("Retrying the model", "warning"),
    isPreview(run) && badge("Dry run"),
  ];
}

export const errorLines = (error) =>
  error
    .replace(FAILURE_COUNT, (_, failures, offset) => `${offset ? "Later, " : ""}${failures}\n`)
    .split("\n")
    .map(forPeople);

export function errorList(error) {
  const lines = errorLines(error).map((line) => h("p", {}, line));
  return h("div", { class: "note bad causes", role: "alert" }, lines);
}

export const tokensUsed = (stats) => Number(stats.input_tokens ?? 0) + Number(stats.output_tokens ?? 0);

export const actorsEnded = (stats) => stats.actors_succeeded + stats.actors_failed + stats.actors_skipped;

export function actorProgress({ stats }) {
  const { actors_total: total, actors_failed: failed, actors_deferred: deferred } = stats;
  const others = { failed, "not reached": deferred, "to go": total - actorsEnded(stats) };
  const parts = Object.entries(others).flatMap(([label, many]) => (many > 0 ? `${number(many)} ${label}` : []));
  return [`${number(actorsEnded(stats) - failed - deferred)} done`, ...parts].join(", ");
}

export const entriesChanged = (stats) => stats.entries_added + stats.entries_updated + stats.entries_deleted;

export function entryCounts(stats) {
  const happened = ["added", "updated", "deleted"].filter((verb) => stats[`entries_${verb}`]);
  return happened.map((verb) => `${number(stats[`entries_${verb}`])} ${verb}`).join(", ") || "No changes";
}

/** What the counts of entries mean, where they are not simply what the run has left in memory. */
export function entryCaveat(run) {
  if (isPreview(run)) return "proposed";
  if (run.phase === "REVERT") return "changed before the undo";
  const isCutShort = run.state !== "SUCCEEDED" && (run.state === "RUNNING" || run.stats.actors_deferred > 0);
  return run.phase === "APPLY" && isCutShort && "written or proposed";
}
