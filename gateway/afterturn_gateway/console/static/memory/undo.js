// Undoes a change: says first what that will do to each entry, and offers to redo it afterwards.

import { get, idOf, invoke, rootOf, unlessUnavailable } from "../api.js";
import { address, go, here, refresh } from "../navigation.js";
import { button } from "../ui/controls.js";
import { confirmLoss } from "../ui/dialog.js";
import { lineList } from "../ui/diff.js";
import { h } from "../ui/dom.js";
import { badge, toast } from "../ui/feedback.js";
import { count } from "../ui/format.js";
import { changedLines } from "./diff.js";

export const undoButton = (change) => button("Undo", () => confirmRevert(change, "Undo", change.name));

/** A redo undoes the reversal, which is the change that an undo made. */
export const redoButton = (reversal, style) =>
  button("Redo", () => confirmRevert(reversal, "Redo", reversal.reverts), style);

/** What a change did to one entry, with that entry as it is now. */
export const withCurrent = async (edit) => ({
  ...edit,
  current: edit.after && (await get(edit.after.name).catch(unlessUnavailable)),
});

async function confirmRevert(change, verb, subject) {
  const { entries = [] } = change;
  const edits = await Promise.all(entries.map(withCurrent));
  const pinned = edits.filter(({ current }) => current?.pinned);
  const reach = count(edits.length, "entry", "entries");
  confirmLoss({
    title: `${verb} change ${idOf(subject)}?`,
    intro: `This changes ${reach}. Lines marked − go, and lines marked + come back. Later lines stay.`,
    losses: [...new Set([...pinned, ...edits])].map(effectOfUndo),
    warning: pinned.length > 0 && `It changes ${count(pinned.length, "pinned entry", "pinned entries")} too.`,
    verb,
    act: () => revert(change, verb),
  });
}

export function effectOfUndo({ path, before, after, current }) {
  const isUntouchedSince = current && current.content === after.content;
  const labels = [
    current?.pinned && badge("Pinned", "warning"),
    !before && isUntouchedSince && badge("Will be deleted", "bad"),
    !after && badge("Will come back", "good"),
    before && after && before.pinned !== after.pinned && badge(before.pinned ? "Will be pinned" : "Will be unpinned"),
  ];
  const lines = changedLines(after, before).filter((line) => line.kind !== "kept");
  return [h("div", { class: "title" }, h("code", {}, path), labels), lineList(lines)];
}

async function revert(change, verb) {
  const reversal = await invoke(change.name, "revert");
  const { name } = here();
  const isPageGone = reversal.entries?.some(({ before, after }) => !after && before.name === name);
  const history = address(`${rootOf(change.name)}/changes`, { actor: change.actor_id, entry: idOf(name) });
  if (isPageGone) go(history, { replace: true });
  else refresh();
  if (verb === "Redo") toast("The change was redone.");
  else toast(h("span", {}, "The change was undone."), redoButton(reversal, "quiet"));
}
