// One turn: words in a bubble, or a tool's call and results in a fold.

import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { sentenceCase } from "../ui/format.js";
import { longText } from "../ui/long-text.js";

const SPOKEN = new Set(["USER", "ASSISTANT"]);
const PREVIEWED_CHARACTERS = 120;

const markerBadge = (marker) =>
  badge(marker === "OTHER" ? "Other content" : sentenceCase(marker), marker === "REFUSAL" ? "warning" : "busy");

/** The text of a turn with a marker is a file's name, or the words of a refusal. */
const marked = ({ marker, text = "" }) => h("div", { class: "title marked" }, markerBadge(marker), longText("p", text));

export function turnView(turn, quote) {
  if (!SPOKEN.has(turn.role)) return foldedView(turn);
  const content = turn.marker ? marked(turn) : longText("p", turn.text ?? "", quote);
  return h("div", { class: `turn ${turn.role.toLowerCase()}` }, h("small", {}, sentenceCase(turn.role)), content);
}

function foldedView(turn) {
  const { role, text = "", tool_name: tool, results } = turn;
  const parts = [turn, ...results];
  const markers = new Set(parts.map((part) => part.marker).filter(Boolean));
  const summary = h(
    "summary",
    {},
    sentenceCase(role),
    tool && h("code", {}, tool),
    parts.some((part) => part.failed) && badge("Failed", "bad"),
    [...markers].map(markerBadge),
    role === "TOOL_CALL" && h("span", { class: "preview" }, text.slice(0, PREVIEWED_CHARACTERS)),
  );
  const content = (part) => (part.marker ? marked(part) : part.text && longText("pre", part.text));
  const outcome = results.some((result) => result.text || result.marker) ? "Result" : "It ended with no output stored.";
  return h(
    "details",
    { class: "folded" },
    summary,
    content(turn),
    results.length > 0 && h("div", { class: "outcome" }, h("small", {}, outcome), results.map(content)),
  );
}
