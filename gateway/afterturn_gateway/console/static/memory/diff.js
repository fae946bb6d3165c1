// What a change did, or would do, to one entry.

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { count } from "../ui/format.js";
import { diffLines } from "./line-diff.js";

const TAGS = { kept: "div", removed: "del", added: "ins" };
const CONTEXT_LINES = 2;
const SHOWN_LINES = 200;

export function entryDiff({ path, before, after }) {
  const lines = diffLines(before?.content, after?.content);
  if (before && after && before.description !== after.description) {
    const described = ({ description }) => description && `Description: ${description}`;
    lines.unshift(...diffLines(described(before), described(after)));
  }
  const title = h(
    "div",
    { class: "title" },
    h("code", {}, path),
    outcome(before, after),
    h("small", {}, (after ?? before).description),
  );
  return h("div", { class: "diff" }, title, lineList(lines));
}

function outcome(before, after) {
  if (!before) return badge("Added", "good");
  if (!after) return badge("Deleted", "bad");
  if (Boolean(before.pinned) === Boolean(after.pinned)) return badge("Updated");
  return badge(after.pinned ? "Pin set" : "Pin removed", "warning");
}

/** Shows the changed lines with their neighbours, and the rest when asked. */
function lineList(lines) {
  const row = ({ kind, text }) => h(TAGS[kind], { class: "line" }, text);
  const isNearChange = (index) =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => line.kind !== "kept");
  const shown = [...lines.keys()].filter(isNearChange).slice(0, SHOWN_LINES);
  const rows = shown.map((index, place) => [place > 0 && shown[place - 1] !== index - 1 && h("hr"), row(lines[index])]);
  const showAll = button(`Show all ${count(lines.length, "line")}`, () => fill(element, lines.map(row)), "quiet");
  const element = h("div", { class: "lines" }, rows, shown.length < lines.length && showAll);
  return element;
}
