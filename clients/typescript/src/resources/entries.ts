import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import type { Body, Changes, IfUnchanged, ListQuery, Query } from "../shapes.js";
import type { Entry, Fact, SearchResult } from "../types.js";
import { Resource } from "./resource.js";

type Mutable = "content" | "description" | "pinned";
type NewEntry = Pick<Entry, "actor_id" | "path" | "session_id" | "source_type" | Mutable>;

export class Entries extends Resource {
  async create(store: string, { managed_memory_entry_id, ...entry }: NewEntry & Query<"CreateEntry">): Promise<Entry> {
    return this.transport.post(`${paths.memoryStore(store)}/entries`, entry, { query: { managed_memory_entry_id } });
  }

  /** Creates the entry or replaces its content; with `append`, adds lines to it. Either is atomic. */
  async put(store: string, { append, ...entry }: NewEntry & Pick<Body<"PutEntry">, "append">): Promise<Entry> {
    return this.transport.post(`${paths.memoryStore(store)}/entries:put`, { entry, append });
  }

  async get(name: string, params?: Query<"GetEntry">): Promise<Entry> {
    return this.transport.get(paths.entry(name), params);
  }

  list(store: string, params: ListQuery<"ListEntries">): Pages<Entry> {
    return this.transport.list(`${paths.memoryStore(store)}/entries`, "managed_memory_entries", params);
  }

  async update(name: string, changes: Changes<Entry, Mutable> & IfUnchanged): Promise<Entry> {
    return this.transport.update(paths.entry(name), changes);
  }

  async delete(name: string, params?: IfUnchanged): Promise<void> {
    await this.transport.delete(paths.entry(name), params);
  }

  /** The actor's entries that bear on the query, best first. */
  async search(store: string, params: Body<"SearchEntries">): Promise<SearchResult[]> {
    const path = `${paths.memoryStore(store)}/entries:search`;
    return (await this.transport.post<{ results?: SearchResult[] }>(path, params, { repeatable: true })).results ?? [];
  }

  /** The entry's current facts, in the order of its lines. */
  listFacts(name: string, params?: ListQuery<"ListFacts">): Pages<Fact> {
    return this.transport.list(`${paths.entry(name)}/facts`, "facts", params);
  }
}
