// Searches one actor's conversations, and turns that on for a store.

import { idOf, invoke, update } from "../api.js";
import { address, go, refresh } from "../navigation.js";
import { button, lookup } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { badge, note } from "../ui/feedback.js";
import { count, time, visibleId } from "../ui/format.js";
import { empty, linkedList } from "../ui/layout.js";

export const indexingNote = (pending) =>
  pending > 0 && note(`Still indexing ${count(pending, "item")}, so more may come. Ask again in a moment.`);

/** Nothing for a store that is searchable, or a visitor who may not change it. */
export function searchableButton(store, caller) {
  const about = "Its messages will be indexed, so that you can search them and agents get them in their context.";
  const save = () => update(store.name, { searchable: true }, ["searchable"]).then(refresh);
  const ask = () => openDialog(`Make ${idOf(store.name)} searchable?`, h("p", {}, about), "Index it", save);
  return !store.searchable && (caller.admin || caller.name === store.creator_user_id) && button("Make searchable", ask);
}

export function messageSearch(store, caller, { actor, search }) {
  if (!store.searchable) {
    const remedy = searchableButton(store, caller) || ` Its creator, ${store.creator_user_id}, can change that.`;
    return h("div", { class: "title muted" }, "This store is not searchable.", remedy);
  }
  const field = { type: "search", placeholder: "Search what was said", value: search, autofocus: Boolean(search) };
  const open = (text) => go(address(store.name, { actor, search: text.trim() }));
  return lookup("Search conversations", { ...field, maxlength: 600 }, "Search", open);
}

export async function messageResults(store, actor, query) {
  const found = await invoke(`${store}/items`, "search", { actor_id: actor, query, page_size: 20 });
  const row = ({ session, item_id: item, role, text, event_time: said }) => ({
    text,
    href: address(session, { item }),
    about: [badge(`The ${role} said`), time(said), `in ${visibleId(idOf(session))}`],
  });
  return [
    indexingNote(found.pending_items),
    found.results?.length ? linkedList(found.results.map(row)) : empty("Nothing matches", "Try other words."),
  ];
}
