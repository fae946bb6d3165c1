// A session store: its actors, and the sessions of all or one of them.

import { canWrite } from "../access.js";
import { actorLookup } from "../actors.js";
import { get, idOf, list, rootOf } from "../api.js";
import { contextLink } from "../context.js";
import { eraseLink } from "../erase.js";
import { address } from "../navigation.js";
import { firstWrite } from "../snippets.js";
import { storeTrail } from "../stores.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { number, time } from "../ui/format.js";
import { beside, empty, page, pager, table } from "../ui/layout.js";

export async function sessionStorePage({ name, query }) {
  const { actor } = query;
  const filter = actor && `actor_id = ${JSON.stringify(actor)}`;
  const [store, actors, sessions] = await Promise.all([
    get(rootOf(name)),
    list(`${rootOf(name)}/actors`, "actors"),
    list(`${rootOf(name)}/sessions`, "sessions", { filter, page_token: query.page }),
  ]);
  const heading = actor
    ? {
        trail: storeTrail(store.name),
        title: actor,
        actions: [contextLink(store.name, actor), (await canWrite(store.name)) && eraseLink(actor)],
      }
    : { trail: storeTrail("session-stores"), title: idOf(store.name), about: store.description };
  if (!actors.items.length) {
    const advice = [
      "Point an agent at this store, or bring in past conversations with ",
      h("code", {}, "afterturn import"),
      ".",
    ];
    return page(heading, empty("No sessions yet", advice), await firstWrite(store.name));
  }
  return page(
    heading,
    beside(actorList(store.name, actors, actor), sessionTable(sessions.items), pager(sessions.next)),
  );
}

function actorList(store, { items, next }, current) {
  const choice = (label, actor, sessions) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: address(store, { actor }), "aria-current": actor === current && "page" },
        h("span", {}, label),
        sessions,
      ),
    );
  const choices = items.map((actor) =>
    choice(actor.actor_id, actor.actor_id, h("small", { "aria-hidden": "true" }, number(actor.session_count))),
  );
  return [
    actorLookup(store),
    h("nav", { class: "tree", "aria-label": "Whose sessions" }, h("ul", {}, choice("All actors"), choices)),
    next && h("small", {}, `These are the first ${items.length}. Open any other by its id.`),
  ];
}

function sessionTable(sessions) {
  if (!sessions.length) return empty("This actor has no sessions", "Check the id, or choose an actor from the list.");
  return table(sessions, {
    Session: (session) => [
      link(session.session_id, session.name),
      session.forked_from_session_id && badge("Fork"),
      session.parent_session_id && badge("Child"),
    ],
    Actor: (session) => session.actor_id,
    Items: (session) => number(session.item_count),
    "Last activity": (session) => time(session.last_activity_time),
  });
}
