// Lists and creates stores of both kinds.

import { withPermissions } from "./access.js";
import { idOf, list, post } from "./api.js";
import { address, go } from "./navigation.js";
import { button, link } from "./ui/controls.js";
import { openDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { field, fieldError } from "./ui/form.js";
import { sentenceCase, time, visibleId } from "./ui/format.js";
import { empty, page, pager, table } from "./ui/layout.js";

export const STORE_KINDS = {
  "session-stores": {
    collection: "session-stores",
    key: "session_stores",
    idParameter: "session_store_id",
    title: "Session stores",
    noun: "session store",
    about: "A session store holds your agents' conversations, exactly and in order.",
  },
  "memory-stores": {
    collection: "memory-stores",
    key: "managed_memory_stores",
    idParameter: "managed_memory_store_id",
    title: "Memory stores",
    noun: "memory store",
    about: "A memory store holds what is known about each actor, with its sources and history.",
  },
};

export async function listStores({ collection, key }, caller, query) {
  const { items, next } = await list(collection, key, query);
  return { items: await withPermissions(items, caller), next };
}

export async function storesPage({ name, query, caller }) {
  const kind = STORE_KINDS[name];
  const { items, next } = await listStores(kind, caller, { page_token: query.page });
  const actions = items.length > 0 && newStoreButton(kind);
  return page({ title: kind.title, about: kind.about, actions }, storeTable(kind, items), pager(next));
}

export function storeTable(kind, stores) {
  if (!stores.length)
    return empty(`No ${kind.noun}s yet`, "Create one, then give its id to your agent.", newStoreButton(kind));
  return table(stores, {
    Store: (store) => link(idOf(store.name), store.name),
    Description: storeDescription,
    "Your access": (store) => sentenceCase(store.permission ?? "NONE"),
    Creator: (store) => store.creator_user_id,
    Created: (store) => time(store.create_time),
  });
}

export const storeDescription = (store) =>
  [store.display_name !== idOf(store.name) && store.display_name, store.description].filter(Boolean).join(" · ");

/** The breadcrumbs down to a store, and to one of its actors if given. */
export function storeTrail(store, actor) {
  const [collection, id] = store.split("/");
  return [
    link(STORE_KINDS[collection].title, collection),
    id && link(id, store),
    actor && link(visibleId(actor), store, { actor }),
  ];
}

function newStoreButton({ collection, noun, idParameter }) {
  async function create({ description, ...id }) {
    const store = await post(collection, { description }, id).catch((error) => {
      throw error.status === 409 ? fieldError(idParameter, `Another ${noun} has this id. Choose another.`) : error;
    });
    go(address(store.name));
  }
  const fields = () => [
    field("Id", h("input", { name: idParameter, required: true }), "3 to 56 lower-case letters, digits and hyphens."),
    field("Description", h("input", { name: "description" })),
  ];
  return button(`New ${noun}`, () => openDialog(`New ${noun}`, fields(), "Create", create), "primary");
}
