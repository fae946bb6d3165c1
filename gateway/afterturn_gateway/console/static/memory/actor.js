// One actor's memory: the tree of entries, beside all of them, one of them, or what a search found.

import { get, idOf, invoke, listAll, rootOf } from "../api.js";
import { address, go } from "../navigation.js";
import { link, lookup } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { beside, empty, pager, section } from "../ui/layout.js";
import { longText } from "../ui/long-text.js";
import { entryCard } from "./entry.js";
import { memoryFrame } from "./frame.js";
import { changeList } from "./history.js";
import { entryTree } from "./tree.js";

const ENTRIES_A_PAGE = 20;
const PREVIEWED_FACTS = 20;

export async function actorPage(store, { actor, search, page }) {
  const entries = await outline(store, actor);
  const content = search ? await searchResults(store, actor, search) : await previews(entries, Number(page) || 0);
  return withTree({ store, actor, entries, search }, content);
}

export async function entryPage({ name, query }) {
  const store = rootOf(name);
  const entry = await get(name);
  const [entries, card, history] = await Promise.all([
    outline(store, entry.actor_id),
    entryCard(entry, { target: query.fact }),
    changeList(store, { memory_entry_id: idOf(name), actor_id: entry.actor_id, page_token: query.page }),
  ]);
  return withTree({ store, actor: entry.actor_id, entries, current: name }, card, section("History", history));
}

async function outline(store, actor) {
  const query = { actor_id: actor, read_mask: "session_id,pinned" };
  const entries = await listAll(`${store}/entries`, "managed_memory_entries", query);
  return entries.sort((one, other) => one.path.localeCompare(other.path));
}

function withTree({ store, actor, entries, current, search }, ...content) {
  const frame = { store, actor, tab: "Entries" };
  if (!entries.length) {
    const advice = "A pipeline may not have read their sessions yet. Deleted entries are in the history.";
    return memoryFrame(frame, empty("Nothing is remembered about this actor", advice));
  }
  const field = { type: "search", placeholder: "Ask as your agent would", value: search, autofocus: Boolean(search) };
  const searchForm = lookup("Search", field, "Search", (text) => go(address(store, { actor, search: text.trim() })));
  return memoryFrame(frame, searchForm, beside(entryTree(entries, current), content));
}

async function previews(entries, start) {
  const end = start + ENTRIES_A_PAGE;
  const cards = entries
    .slice(start, end)
    .map(async ({ name }) => entryCard(await get(name), { limit: PREVIEWED_FACTS }));
  return [await Promise.all(cards), pager(end < entries.length && end)];
}

/** The fact that matched. Where the description did instead, the first lines of the content follow it. */
function excerpt({ description, content = "" }, fact) {
  if (fact && fact !== description) return fact;
  return [description, ...content.split("\n", 3)].filter(Boolean).join("\n");
}

async function searchResults(store, actor, query) {
  const { results } = await invoke(`${store}/entries`, "search", { actor_id: actor, query, page_size: 20 });
  if (!results?.length) return empty("Nothing matches", "Try other words, or open an entry from the tree.");
  const result = ({ managed_memory_entry: entry, score, fact, fact_name: factName }) =>
    h(
      "li",
      { class: "card padded result" },
      link(entry.path, entry.name, { fact: factName && idOf(factName) }),
      h(
        "span",
        { class: "score" },
        h("progress", { value: score, max: results[0].score, "aria-hidden": "true" }),
        `Score ${score.toFixed(3)}`,
      ),
      longText("p", excerpt(entry, fact)),
    );
  return h("ol", { class: "stack" }, results.map(result));
}
