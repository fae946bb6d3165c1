import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";

const TAGS = { kept: "div", removed: "del", added: "ins" };
const CONTEXT_LINES = 2;
const SHOWN_LINES = 200;

/** Takes what `diffLines` returns. Shows the changed lines with their neighbours, and the rest when asked. */
export function lineList(lines) {
  const row = ({ kind, text }) => h(TAGS[kind], { class: "line", dir: "auto" }, text);
  const isNearChange = (index) =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => line.kind !== "kept");
  const shown = [...lines.keys()].filter(isNearChange).slice(0, SHOWN_LINES);
  const rows = shown.map((index, place) => [place > 0 && shown[place - 1] !== index - 1 && h("hr"), row(lines[index])]);
  const showAll = button(`Show all ${count(lines.length, "line")}`, () => fill(element, lines.map(row)), "quiet");
  const element = h("div", { class: "lines" }, rows, shown.length < lines.length && showAll);
  return element;
}
