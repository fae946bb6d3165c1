// Links from a fact to the sentences that it came from.

import { idOf } from "../api.js";
import { address } from "../navigation.js";
import { h } from "../ui/dom.js";
import { time, visibleId } from "../ui/format.js";
import { icon } from "../ui/icons.js";

export const sourceAddress = (fact, source) => address(source.session, { item: source.item_id, fact: fact.name });

export const citation = (fact, source) =>
  h(
    "a",
    { class: "source", href: sourceAddress(fact, source) },
    icon("conversation"),
    h(
      "span",
      {},
      source.quote !== fact.text && [h("q", {}, source.quote), " "],
      `Said ${source.role === "assistant" ? "by the assistant " : ""}in ${visibleId(idOf(source.session))}`,
      source.event_time && [", ", time(source.event_time)],
    ),
  );
