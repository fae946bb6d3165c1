// An entry's facts under its headings. A fact with a source links to the sentence that it came from.

import { idOf } from "../api.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { time } from "../ui/format.js";
import { oneTabStop } from "../ui/keyboard.js";
import { longText } from "../ui/long-text.js";
import { citation, sourceAddress } from "./sources.js";

const HEADING = /^\s*#{1,6}[ \t]+(.*)/;
const SHOWN_SOURCES = 3;

/** With `isCut`, the entry has more facts than these. `target` is the id of the one to arrive at. */
export function factList(entry, facts, { isCut, target }) {
  const lines = entry.content?.split("\n") ?? [];
  let next = 0;

  // The server lists facts without the headings between them, so the content is walked alongside.
  function headingsBefore(fact) {
    const factLines = fact?.text.split("\n") ?? [];
    const headings = [];
    for (; next < lines.length; next++) {
      const heading = HEADING.exec(lines[next]);
      if (heading) headings.push(h("li", { class: "heading" }, h("h3", {}, heading[1])));
      else if (fact && lines[next].includes(factLines[0])) break;
    }
    next += factLines.length;
    return headings;
  }

  const rows = facts.flatMap((fact) => [...headingsBefore(fact), factRow(fact, idOf(fact.name) === target)]);
  const all = isCut ? rows : [...rows, ...headingsBefore()];
  if (!all.length) return h("p", { class: "padded muted" }, "This entry holds no facts.");
  return oneTabStop(h("ul", { class: "facts" }, all));
}

export const factText = ({ text }) => longText(text.includes("\n") ? "pre" : "p", text);

function factRow(fact, isTarget) {
  const { text, sources = [], expire_time: expiry } = fact;
  const citations = sources.map((source) => citation(fact, source));
  const others = citations.splice(SHOWN_SOURCES);
  return h(
    "li",
    { class: isTarget && "arrival" },
    sources.length
      ? h("a", { class: "fact text", href: sourceAddress(fact, sources[0]), dir: "auto" }, text)
      : factText(fact),
    h("span", { class: "beside-fact" }, link("Story", fact.name)),
    citations,
    others.length > 0 && h("details", {}, h("summary", {}, `${others.length} more`), others),
    expiry && h("small", {}, "Expires ", time(expiry)),
  );
}
