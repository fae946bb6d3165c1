// A run's state and counts, in words.

import { badge } from "../ui/feedback.js";
import { number, sentenceCase } from "../ui/format.js";

const TONES = {
  RUNNING: "busy",
  PENDING: "busy",
  SUCCEEDED: "good",
  FAILED: "bad",
  CONFLICT: "bad",
  DEFERRED: "warning",
};
const PHASES = {
  APPLY: { RUNNING: "Applying", SUCCEEDED: "Applied", FAILED: "Not fully applied", CANCELLED: "Not fully applied" },
  REVERT: { RUNNING: "Undoing", SUCCEEDED: "Undone", FAILED: "Not fully undone" },
};

export const stateBadge = (state) => badge(sentenceCase(state), TONES[state]);

export const isPreview = (run) => Boolean(run.dry_run) && run.phase === "DISTIL";

export function runBadges(run) {
  const phase = isPreview(run) ? "Dry run" : PHASES[run.phase]?.[run.state];
  return [stateBadge(run.state), phase && badge(phase)];
}

export const tokensUsed = (stats) => Number(stats.input_tokens ?? 0) + Number(stats.output_tokens ?? 0);

export const actorsDone = (stats) => stats.actors_succeeded + stats.actors_failed + stats.actors_skipped;

export const actorProgress = (stats) => `${number(actorsDone(stats))} of ${number(stats.actors_total)}`;

export function entryCounts(stats) {
  const happened = ["added", "updated", "deleted"].filter((verb) => stats[`entries_${verb}`]);
  return happened.map((verb) => `${number(stats[`entries_${verb}`])} ${verb}`).join(", ") || "No changes";
}
