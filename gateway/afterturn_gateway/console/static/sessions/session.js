// One session as a conversation. With `item` in the query it opens there, and with `fact` at that fact's sentence.

import { canWrite } from "../access.js";
import { get, idOf, rootOf, unlessUnavailable } from "../api.js";
import { storeTrail } from "../stores.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { note } from "../ui/feedback.js";
import { number, time, visibleId } from "../ui/format.js";
import { empty, page, properties } from "../ui/layout.js";
import { readStretch } from "./stretch.js";
import { transcript } from "./transcript.js";

const FACT_NAME = /^memory-stores\/[\w-]+\/facts\/[\w-]+$/;

export async function sessionPage({ name, query, notes }) {
  const namesFact = FACT_NAME.test(query.fact);
  const [session, stretch, fact, writable] = await Promise.all([
    get(name),
    readStretch(name, query, notes),
    // The quote is looked up, and not carried in the address, to keep it out of browser history and proxy logs.
    namesFact && get(query.fact).catch(unlessUnavailable),
    canWrite(name),
  ]);
  const cited = fact?.sources?.find((each) => each.session === name && each.item_id === query.item);
  const source = findSource(stretch.items, query.item, cited);
  const conversation = stretch.items.length
    ? transcript(session, stretch, { source, writable })
    : empty("Nothing said yet", "Items appear here once your agent appends them. Reload to check.");
  const quotation = cited && [" It said: ", h("q", {}, cited.quote)];
  const aside = [
    cited && beliefCard(fact),
    namesFact && !cited && note("The fact that this link is for is no longer in memory, or you may not read it."),
    query.item && !source && note("The message is no longer at this place in the session.", quotation),
    detailsCard(session, stretch),
  ];
  return page(
    { trail: storeTrail(rootOf(name), session.actor_id), title: visibleId(session.session_id) },
    h("div", { class: "session" }, h("aside", { class: "stack" }, aside), conversation),
  );
}

/** Some frameworks clear a session and append it all again, which moves the sentence to another item. */
function findSource(items, itemId, { quote, role = "user" } = {}) {
  const named = items.find((item) => item.item_id === itemId);
  const turnIn = (item) => item?.turns?.find((turn) => turn.role === role.toUpperCase() && turn.text?.includes(quote));
  const item = quote && (named ? [named] : items).find(turnIn);
  return item ? { item, turn: turnIn(item), quote } : named && { item: named };
}

function beliefCard({ name, text, entry, path, state }) {
  const isCurrent = state === "CURRENT";
  return h(
    "section",
    { class: "card padded stack belief" },
    h("h2", {}, isCurrent ? "Remembered from here" : "Once remembered from here"),
    h("p", { class: "text", dir: "auto" }, text),
    h("div", { class: "pager" }, isCurrent && link(path, entry, { fact: idOf(name) }), link("Story", name)),
  );
}

function detailsCard(session, { earlier, later }) {
  const sibling = (id) => id && link(visibleId(id), `${rootOf(session.name)}/sessions/${id}`);
  const jumps = [
    earlier && link("Go to the start", session.name, { from: "start" }),
    later && link("Go to the end", session.name),
  ];
  return h(
    "section",
    { class: "card padded stack" },
    properties([
      ["Actor", visibleId(session.actor_id)],
      ["Items", number(session.item_count)],
      ["Created", time(session.create_time)],
      ["Last activity", time(session.last_activity_time)],
      ["Time zone", session.time_zone],
      ["Forked from", sibling(session.forked_from_session_id)],
      ["Child of", sibling(session.parent_session_id)],
      ...Object.entries(session.metadata ?? {}),
    ]),
    h("div", { class: "pager" }, jumps),
  );
}
