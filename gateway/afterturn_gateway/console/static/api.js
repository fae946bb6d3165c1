// Calls the public REST API with the visitor's token, which lasts as long as the browser tab.

import { forPeople } from "./wording.js";

const TOKEN_KEY = "afterturn.token";

export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set: (value) => sessionStorage.setItem(TOKEN_KEY, value),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

/** A resource name as a URL path. A colon is escaped, so that an id is never read as a `:verb`. */
export const encodeName = (name) => name.split("/").map(encodeURIComponent).join("/");

export const idOf = (name) => name.slice(name.lastIndexOf("/") + 1);

/** The store or pipeline that a resource belongs to. */
export const rootOf = (name) => name.split("/", 2).join("/");

export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** Resolves to the answer's text. A refusal throws an Error with the server's message, `status` and `code`. */
async function send(method, path, query, body) {
  const response = await fetch(`/api/2.0/agents/${path}${queryString(query)}`, {
    method,
    headers: { Authorization: `Bearer ${token.get()}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch(() => {
    throw new Error("Afterturn cannot be reached. Check that it is running, then try again.");
  });
  if (response.ok) return response.text();
  const { status } = response;
  // A proxy's error page is not JSON.
  const { message = `The server answered ${status}.`, error_code: code } = await response.json().catch(() => ({}));
  if (status === 401) dispatchEvent(new CustomEvent("unauthenticated", { detail: message }));
  throw Object.assign(new Error(forPeople(message)), { status, code });
}

const call = async (...request) => JSON.parse(await send(...request));

export const getText = (name, query) => send("GET", encodeName(name), query);
export const get = (name, query = {}) => call("GET", encodeName(name), query);
export const post = (name, body, query = {}) => call("POST", encodeName(name), query, body);
export const invoke = (name, verb, body = {}) => call("POST", `${encodeName(name)}:${verb}`, {}, body);
export const update = (name, body, fields) => call("PATCH", encodeName(name), { update_mask: fields.join() }, body);
export const remove = (name, query = {}) => call("DELETE", encodeName(name), query);

/** For `.catch`, where a page can do without something that is gone or that the caller may not read. */
export function unlessUnavailable(error) {
  if (![403, 404].includes(error.status)) throw error;
}

/** One page of a collection, whose answer lists the items under `key`. */
export async function list(collection, key, query = {}) {
  const page = await get(collection, { page_size: 100, ...query });
  return { items: page[key] ?? [], next: page.next_page_token };
}

export async function listAll(collection, key, query = {}) {
  const found = [];
  let page = {};
  do {
    page = await list(collection, key, { ...query, page_token: page.next });
    found.push(...page.items);
  } while (page.next);
  return found;
}
