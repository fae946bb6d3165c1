// An entry's facts under its headings. A fact with a source links to the sentence that it came from.

import { idOf } from "../api.js";
import { address } from "../navigation.js";
import { h } from "../ui/dom.js";
import { time } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { longText } from "../ui/long-text.js";

const HEADING = /^\s*#{1,6}[ \t]+(.*)/;
const SHOWN_SOURCES = 3;

export function factList(entry, facts) {
  if (!facts.length) return h("p", { class: "padded muted" }, "This entry holds no facts. Edit it to add some.");
  const lines = entry.content?.split("\n") ?? [];
  const rows = [];
  let next = 0;
  // The server lists facts without the headings between them, so the content is walked alongside.
  for (const [index, fact] of facts.entries()) {
    const factLines = fact.text.split("\n");
    for (; next < lines.length; next++) {
      const heading = HEADING.exec(lines[next]);
      if (heading) rows.push(h("li", { class: "heading" }, h("h3", {}, heading[1])));
      else if (lines[next].includes(factLines[0])) break;
    }
    next += factLines.length;
    rows.push(factRow(entry, fact, index));
  }
  return h("ul", { class: "facts" }, rows);
}

function factRow(entry, { text, sources = [] }, index) {
  if (!sources.length) return h("li", {}, longText(text.includes("\n") ? "pre" : "p", text));
  const href = (source) => address(source.session, { item: source.item_id, entry: entry.name, fact: index });
  const citation = (source) =>
    h(
      "a",
      { class: "source", href: href(source) },
      icon("conversation"),
      h(
        "span",
        {},
        source.quote !== text && [h("q", {}, source.quote), " "],
        `Said in ${idOf(source.session)}`,
        source.event_time && [", ", time(source.event_time)],
      ),
    );
  const citations = sources.map(citation);
  const others = citations.splice(SHOWN_SOURCES);
  return h(
    "li",
    {},
    h("a", { class: "fact text", href: href(sources[0]), dir: "auto" }, text),
    citations,
    others.length > 0 && h("details", {}, h("summary", {}, `${others.length} more`), others),
  );
}
