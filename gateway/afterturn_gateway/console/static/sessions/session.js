// One session as a conversation. With `item`, `entry` and `fact` in the query, it opens at a fact's source.

import { get, listAll, rootOf } from "../api.js";
import { storeTrail } from "../stores.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/feedback.js";
import { number, time } from "../ui/format.js";
import { empty, page, properties } from "../ui/layout.js";
import { readStretch, transcript } from "./transcript.js";

export async function sessionPage({ name, query }) {
  const [session, stretch, belief] = await Promise.all([get(name), readStretch(name, query), findBelief(query)]);
  const source = findSource(stretch.items, query.item, belief?.quote);
  const conversation = stretch.items.length
    ? transcript(session, stretch, source)
    : empty("Nothing said yet", "Items appear here once your agent appends them. Reload to check.");
  const aside = [belief && beliefCard(belief, source), detailsCard(session, stretch)];
  return page(
    { trail: storeTrail(rootOf(name), session.actor_id), title: session.session_id },
    h("div", { class: "session" }, h("aside", { class: "stack" }, aside), conversation),
  );
}

/** The quote is looked up, and not carried in the address, to keep it out of browser history and proxy logs. */
async function findBelief({ entry: name, fact: index, item }) {
  if (!name) return undefined;
  try {
    const [entry, facts] = await Promise.all([get(name), listAll(`${name}/facts`, "facts", { page_size: 0 })]);
    const sourceIn = (fact) => fact?.sources?.find((source) => source.item_id === item);
    // An edit may have moved the fact since the link was made.
    const fact = [facts[index], ...facts].find(sourceIn);
    return fact && { entry, text: fact.text, quote: sourceIn(fact).quote };
  } catch (error) {
    // The conversation is worth showing without the entry.
    if ([403, 404].includes(error.status)) return undefined;
    throw error;
  }
}

/** Some frameworks clear a session and append it all again, which moves the sentence to another item. */
function findSource(items, itemId, quote) {
  const named = items.find((item) => item.item_id === itemId);
  if (!quote) return named && { item: named };
  const turnIn = (item) => item?.turns?.find((turn) => turn.role === "USER" && turn.text?.includes(quote));
  const item = [named, ...items].find(turnIn);
  return item && { item, turn: turnIn(item), quote };
}

function beliefCard({ entry, text, quote }, source) {
  return h(
    "section",
    { class: "card padded stack belief" },
    h("h2", {}, "Remembered from here"),
    h("p", { class: "text", dir: "auto" }, text),
    link(entry.path, entry.name),
    !source && note("The message is no longer at this place in the session. It said: ", h("q", {}, quote)),
  );
}

function detailsCard(session, { earlier, later }) {
  const sibling = (id) => id && link(id, `${rootOf(session.name)}/sessions/${id}`);
  const jumps = [
    earlier && link("Go to the start", session.name, { from: "start" }),
    later && link("Go to the end", session.name),
  ];
  return h(
    "section",
    { class: "card padded stack" },
    properties([
      ["Actor", session.actor_id],
      ["Items", number(session.item_count)],
      ["Created", time(session.create_time)],
      ["Last activity", time(session.last_activity_time)],
      ["Forked from", sibling(session.forked_from_session_id)],
      ["Child of", sibling(session.parent_session_id)],
      ...Object.entries(session.metadata ?? {}),
    ]),
    h("div", { class: "pager" }, jumps),
  );
}
