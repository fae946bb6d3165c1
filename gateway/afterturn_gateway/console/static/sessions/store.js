// A session store: its actors, and the sessions of all or one of them.

import { canWrite } from "../access.js";
import { exactActorLink, idFinder, listActors } from "../actors.js";
import { get, idOf, list, rootOf } from "../api.js";
import { contextLink } from "../context.js";
import { eraseLink } from "../erase.js";
import { address } from "../navigation.js";
import { firstWrite } from "../snippets.js";
import { storeTrail } from "../stores.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { number, time, visibleId } from "../ui/format.js";
import { oneTabStop } from "../ui/keyboard.js";
import { beside, empty, page, pager, table } from "../ui/layout.js";
import { messageResults, messageSearch, searchableButton } from "./search.js";

export async function sessionStorePage({ name, query, caller }) {
  const { actor, find, search } = query;
  const [store, actors] = await Promise.all([get(rootOf(name)), listActors(rootOf(name), find)]);
  const heading = actor
    ? {
        trail: storeTrail(store.name),
        title: visibleId(actor),
        actions: [contextLink(store.name, actor), (await canWrite(store.name)) && eraseLink(actor)],
      }
    : {
        trail: storeTrail("session-stores"),
        title: idOf(store.name),
        about: store.description,
        actions: searchableButton(store, caller),
      };
  if (!actors.items.length && !find) {
    const advice = [
      "Point an agent at this store, or bring in past conversations with ",
      h("code", {}, "afterturn import"),
      ".",
    ];
    return page(heading, empty("No sessions yet", advice), await firstWrite(store.name));
  }
  const isSearch = actor && search && store.searchable;
  const content = await (isSearch ? messageResults(store.name, actor, search) : sessionList(store.name, query));
  return page(
    heading,
    actor ? messageSearch(store, caller, query) : idFinder(store.name, "Part of an actor's or session's id", find),
    beside(actorList(store.name, actors, query), content),
  );
}

function actorList(store, actors, { actor: current, find }) {
  function choice(label, actor, sessions) {
    const attributes = { href: address(store, { actor }), "aria-current": actor === current && !find && "page" };
    return h("li", {}, h("a", attributes, h("span", {}, label), sessions));
  }
  const choices = actors.items.map(({ actor_id: actor, session_count: sessions }) =>
    choice(visibleId(actor), actor, h("small", { "aria-hidden": "true" }, number(sessions))),
  );
  const tree = h("nav", { class: "tree", "aria-label": "Whose sessions" }, h("ul", {}, choice("All actors"), choices));
  return [
    oneTabStop(tree),
    !choices.length && h("small", {}, "No actor's id holds this text."),
    actors.next && h("small", {}, `The first ${choices.length}. Under “All actors”, find any by part of its id.`),
    exactActorLink(store, find, actors),
  ];
}

async function sessionList(store, { actor, find, page: pageToken }) {
  const filter = actor && `actor_id = ${JSON.stringify(actor)}`;
  const query = { filter, id_contains: find, show_opening: true, page_token: pageToken };
  const { items, next } = await list(`${store}/sessions`, "sessions", query);
  if (!items.length && find) return empty("No session's id holds this text", "Try a shorter part.");
  if (!items.length) return empty("This actor has no sessions", "Check the id, or choose an actor from the list.");
  // A short id may be part of more ids than one page shows.
  const isExact = (session) => session?.session_id === find;
  const exact = find && next && !items.some(isExact) && (await get(`${store}/sessions/${find}`).catch(() => undefined));
  const sessions = table(exact && isExact(exact) ? [exact, ...items] : items, {
    Session: sessionCell,
    ...(!actor && { Actor: (session) => visibleId(session.actor_id) }),
    Items: (session) => number(session.item_count),
    "Last activity": (session) => time(session.last_activity_time),
  });
  return [sessions, pager(next)];
}

const sessionCell = (session) => [
  link(visibleId(session.session_id), session.name),
  session.forked_from_session_id && badge("Fork"),
  session.parent_session_id && badge("Child"),
  session.opening && h("small", { class: "remark", dir: "auto" }, session.opening),
];
