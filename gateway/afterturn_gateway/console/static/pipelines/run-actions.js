// Cancels, applies and undoes a run.

import { get, idOf, invoke, list } from "../api.js";
import { effectOfUndo, withCurrent } from "../memory/undo.js";
import { refresh } from "../navigation.js";
import { button } from "../ui/controls.js";
import { LISTED_LOSSES, confirmLoss } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { visibleId } from "../ui/format.js";
import { isInMemory } from "./results.js";
import { entriesChanged, entryCounts, isPreview } from "./status.js";

/** The verbs that would do something. `items` are some of the actors' results, or all of them if `isWhole`. */
export function possibleActions(run, { items, isWhole, obstacle, hasConflicts }) {
  const { state, phase, stats } = run;
  if (state === "RUNNING") return phase === "REVERT" ? [] : ["cancel"];
  if (obstacle) return [];
  const hasChanges = entriesChanged(stats) > 0;
  if (isPreview(run)) return hasChanges && state !== "CANCELLED" ? ["apply"] : [];
  // A proposal that is in conflict stays so.
  const canApplyRest = phase === "APPLY" && state === "FAILED" && !hasConflicts;
  const isUndone = phase === "REVERT" && state === "SUCCEEDED";
  const canUndo = items.some((result) => result.changes?.some(isInMemory)) || (hasChanges && !isWhole);
  return [canApplyRest && "apply", canUndo && !isUndone && "revert"].filter(Boolean);
}

export function actionButtons(name, verbs) {
  const act = (verb) => invoke(name, verb).then(refresh);
  return [
    verbs.includes("cancel") && button("Cancel", () => act("cancel"), "danger"),
    verbs.includes("apply") && button("Apply", () => act("apply"), "primary"),
    verbs.includes("revert") && button("Undo", () => confirmUndo(name, () => act("revert"))),
  ];
}

async function confirmUndo(name, act) {
  const [{ stats }, { items, next }] = await Promise.all([get(name), list(`${name}/actors`, "actor_results")]);
  const changes = items.flatMap((result) => result.changes ?? []).filter(isInMemory);
  const edits = changes.flatMap(({ actor_id: actor, entries = [] }) => entries.map((edit) => ({ ...edit, actor })));
  const listed = await Promise.all(edits.slice(0, LISTED_LOSSES).map(withCurrent));
  const spared = new Set(listed.filter(({ current }) => current?.pinned).map(({ actor }) => actor));
  const loss = (edit) => [
    h("small", {}, visibleId(edit.actor)),
    spared.has(edit.actor) ? h("p", {}, h("code", {}, edit.path), " stays, because of a pin.") : effectOfUndo(edit),
  ];
  confirmLoss({
    title: `Undo run ${idOf(name)}?`,
    intro: [
      `This takes back what it did to entries: ${entryCounts(stats)}. `,
      "Lines marked − go, and lines marked + come back. ",
      "An actor is left alone if one of these entries has been pinned since, or one of these facts changed.",
    ],
    losses: listed.map(loss),
    total: Math.max(edits.length, next ? entriesChanged(stats) : 0),
    warning: "To get it back, redo each change in the history, or run the pipeline from the start.",
    verb: "Undo",
    act,
  });
}
