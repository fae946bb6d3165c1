// What an agent would be given for a question: each piece, linked to its fact or message, and the exact text.

import { storesWithPermissions } from "./access.js";
import { idOf, invoke, list } from "./api.js";
import { address, go } from "./navigation.js";
import { indexingNote } from "./sessions/search.js";
import { STORE_KINDS } from "./stores.js";
import { link, select, submitButton } from "./ui/controls.js";
import { copyable } from "./ui/copyable.js";
import { h } from "./ui/dom.js";
import { badge, errorNote, note } from "./ui/feedback.js";
import { field, fieldError, form } from "./ui/form.js";
import { count, time } from "./ui/format.js";
import { empty, linkedList, page, section } from "./ui/layout.js";

const TITLE = "What will my agent see?";
const NONE = "none";

export const contextLink = (store, actor) => {
  const kind = store.startsWith("session-stores/") ? "session_store" : "memory_store";
  return h("a", { class: "button", href: address("context", { actor, [kind]: store }) }, TITLE);
};

export async function contextPage({ query, caller }) {
  const readable = async (kind) =>
    (await storesWithPermissions(STORE_KINDS[kind], caller)).filter((store) => store.permission);
  const [memoryStores, sessionStores, paired] = await Promise.all([
    readable("memory-stores"),
    readable("session-stores"),
    pairedStores(query),
  ]);
  const searchable = sessionStores.filter((store) => store.searchable);
  const among = (stores, name) => stores.find((store) => store.name === name)?.name;
  const chosen = {
    memory_store: among(memoryStores, paired.memory_store),
    session_store: among(searchable, paired.session_store),
  };
  const unsearched = !chosen.session_store && among(sessionStores, paired.session_store);
  return page(
    { title: TITLE, about: "The facts and past messages that an agent is given before it answers." },
    questionForm(query, chosen, memoryStores, searchable),
    unsearched && note(link(idOf(unsearched), unsearched), " is not searchable, so no message comes from it."),
    query.actor && (chosen.memory_store || chosen.session_store) && (await answer(query, chosen)),
  );
}

/** Where the address names only one store, the other is the one that a pipeline joins to it. */
async function pairedStores({ memory_store, session_store }) {
  if (Boolean(memory_store) === Boolean(session_store)) return { memory_store, session_store };
  const { items } = await list("memory-pipelines", "memory_pipelines");
  const joins = (pipeline) => pipeline.memory_store === memory_store || pipeline.session_store === session_store;
  return items.find(joins) ?? { memory_store, session_store };
}

function questionForm(query, chosen, memoryStores, sessionStores) {
  function ask(values) {
    if (values.memory_store === NONE && values.session_store === NONE)
      throw fieldError("memory_store", "Choose a memory store, a session store or both.");
    go(address("context", values));
  }
  const input = (name, attributes) => h("input", { name, value: query[name], ...attributes });
  const choice = (name, stores) =>
    select(name, [[NONE, "None"], ...stores.map((store) => [store.name, idOf(store.name)])], chosen[name]);
  const question = input("question", { autofocus: Boolean(query.actor), maxlength: 600 });
  const fields = form(
    ask,
    h(
      "div",
      { class: "columns" },
      field("Actor", input("actor", { required: true, maxlength: 255 })),
      field("Memory store", choice("memory_store", memoryStores)),
      field("Session store", choice("session_store", sessionStores), "Searchable ones only."),
      field("Room in tokens", input("max_tokens", { type: "number", min: 50, max: 100_000, placeholder: "2000" })),
    ),
    field("Question", question, "What the user says next. Without one: standing facts, then the newest."),
    h("div", { class: "actions" }, submitButton("Show")),
  );
  return h("div", { class: "card padded" }, fields);
}

async function answer({ actor, question, max_tokens }, stores) {
  const context = await invoke("context", "build", { actor_id: actor, query: question, max_tokens, ...stores }).catch(
    (failure) => ({ failure }),
  );
  const { failure, text, pieces = [], pending_items: pending } = context;
  if (failure) return errorNote(failure.message);
  return [
    indexingNote(pending),
    pieces.length
      ? [section(count(pieces.length, "piece"), linkedList(pieces.map(pieceRow))), copyable("The exact text", text)]
      : empty("Your agent gets nothing", "Nothing held under this actor's id bears on the question."),
  ];
}

function pieceRow({ fact, role, standing, text, time: said, sources: [source] = [] }) {
  const href = fact ? address(fact) : address(source.session, { item: source.item_id });
  const kind = fact ? badge(standing ? "Standing fact" : "Fact", "busy") : badge(`The ${role} said`);
  return { text, href, about: [kind, said && time(said)] };
}
