// An actor's facts in the order stated: all of them, or those that held on a date.

import { list, rootOf } from "../api.js";
import { address, go } from "../navigation.js";
import { link, lookup } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { time } from "../ui/format.js";
import { empty, linkedList, pager } from "../ui/layout.js";
import { factBadge } from "./fact.js";
import { memoryFrame } from "./frame.js";
import { memoryStorePage } from "./store.js";

const SHOWN_CHARACTERS = 500;

export async function timelinePage(request) {
  const { actor, as_of: date, page } = request.query;
  if (!actor) return memoryStorePage(request);
  const { name } = request;
  const endOfDay = new Date(`${date}T23:59:59.999`).toJSON();
  const period = endOfDay ? { as_of: endOfDay } : { show_past: true };
  const { items, next } = await list(name, "facts", { actor_id: actor, page_token: page, ...period });
  const field = { type: "date", value: date, min: "1970-01-01", max: "9998-12-31", required: true };
  const about = endOfDay
    ? ["What held at ", time(endOfDay), ", as it is worded now. ", link("Show all facts", name, { actor })]
    : "Every fact in the order stated, with the replaced and the expired. Choose a date to see what held then.";
  return memoryFrame(
    { store: rootOf(name), actor, tab: "Timeline" },
    lookup("As of", field, "View as of this date", (day) => go(address(name, { actor, as_of: day }))),
    h("p", { class: "muted" }, about),
    items.length ? linkedList(items.map(factRow)) : empty("No facts", "Deleted facts are only in the history."),
    pager(next),
  );
}

function factRow(fact) {
  const text = fact.text.length > SHOWN_CHARACTERS ? `${fact.text.slice(0, SHOWN_CHARACTERS)}…` : fact.text;
  const period = h("span", {}, "From ", time(fact.stated_time), fact.end_time && [" to ", time(fact.end_time)]);
  return { text, href: address(fact.name), about: [factBadge(fact), period, fact.path] };
}
