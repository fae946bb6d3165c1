export { Client } from "./client.js";
export * from "./errors.js";
export { RawJson } from "./exact-json.js";
export type { Pages, Paging } from "./pages.js";
export { NewItem } from "./resources/items.js";
export { type SessionMatch, sessionFilter } from "./resources/sessions.js";
export type { ClientOptions } from "./settings.js";
export type { Schemas } from "./shapes.js";
export type * from "./types.js";
