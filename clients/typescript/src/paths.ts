// Turns ids and resource names into URL paths, so that no argument can address anything but what it stands for.

import { InvalidArgument } from "./errors.js";

/** The path of a resource name that must run through exactly these collections. */
export function resource(name: string, ...collections: string[]): string {
  const parts = checked(name).split("/");
  if (parts.length !== 2 * collections.length || collections.some((each, index) => parts[2 * index] !== each)) {
    const shape = collections.map((collection) => `${collection}/ID`).join("/");
    throw new InvalidArgument(`${JSON.stringify(name)} is not a name of the form ${shape}`);
  }
  return parts.map(segment).join("/");
}

export function topLevel(idOrName: string, collection: string): string {
  return resource(checked(idOrName).includes("/") ? idOrName : `${collection}/${idOrName}`, collection);
}

export function sessionStore(store: string): string {
  return topLevel(store, "session-stores");
}

export function memoryStore(store: string): string {
  return topLevel(store, "memory-stores");
}

export function session(store: string, sessionId: string): string {
  return `${sessionStore(store)}/sessions/${segment(sessionId)}`;
}

export function entry(name: string): string {
  return resource(name, "memory-stores", "entries");
}

export function pipeline(idOrName: string): string {
  return topLevel(idOrName, "memory-pipelines");
}

export function withQuery(path: string, query: object = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => value != null);
  return pairs.length ? `${path}?${pairs.map(([key, value]) => `${key}=${encode(String(value))}`).join("&")}` : path;
}

function segment(id: string): string {
  return encode(checked(id));
}

function checked(id: string): string {
  // `fetch` would resolve the dots away, and the request would reach the parent.
  if (typeof id !== "string" || ["", ".", ".."].includes(id)) {
    throw new InvalidArgument(`${JSON.stringify(id)} is not an id`);
  }
  return id;
}

function encode(text: string): string {
  try {
    return encodeURIComponent(text);
  } catch {
    throw new InvalidArgument("only an item's data may hold half of a surrogate pair");
  }
}
