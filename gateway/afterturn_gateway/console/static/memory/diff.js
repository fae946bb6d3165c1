// What a change did, or would do, to one entry.

import { lineList } from "../ui/diff.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { diffLines } from "../ui/line-diff.js";

/** Compares two versions of an entry, of which one may be absent. */
export function changedLines(before, after) {
  const lines = diffLines(before?.content, after?.content);
  if (!before || !after || before.description === after.description) return lines;
  const described = ({ description }) => description && `Description: ${description}`;
  return [...diffLines(described(before), described(after)), ...lines];
}

export function entryDiff({ path, before, after }) {
  const title = h(
    "div",
    { class: "title" },
    h("code", {}, path),
    outcome(before, after),
    h("small", {}, (after ?? before).description),
  );
  return h("div", { class: "diff" }, title, lineList(changedLines(before, after)));
}

function outcome(before, after) {
  if (!before) return badge("Added", "good");
  if (!after) return badge("Deleted", "bad");
  if (Boolean(before.pinned) === Boolean(after.pinned)) return badge("Updated");
  return badge(after.pinned ? "Pin set" : "Pin removed", "warning");
}
