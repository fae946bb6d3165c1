import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import type { Body, Changes, IfUnchanged, ListQuery, Query } from "../shapes.js";
import type { Fact, ImportedFacts } from "../types.js";
import { Resource } from "./resource.js";

type Mutable = "text" | "expire_time" | "standing";
type NewFact = Pick<Fact, "actor_id" | Mutable> & Partial<Pick<Fact, "path">>;

export class Facts extends Resource {
  /** Adds a line to the entry at `path`, by default /notes.md. */
  async create(store: string, { refuse_secrets, ...fact }: NewFact & Query<"CreateFact">): Promise<Fact> {
    return this.transport.post(`${paths.memoryStore(store)}/facts`, fact, { query: { refuse_secrets } });
  }

  async get(name: string): Promise<Fact> {
    return this.transport.get(pathOf(name));
  }

  /** Oldest first. `show_past` adds the superseded and the expired, and `as_of` gives those that held then. */
  list(store: string, params: ListQuery<"ListActorFacts">): Pages<Fact> {
    return this.transport.list(`${paths.memoryStore(store)}/facts`, "facts", params);
  }

  async update(name: string, changes: Changes<Fact, Mutable> & IfUnchanged): Promise<Fact> {
    return this.transport.update(pathOf(name), changes);
  }

  async delete(name: string, params?: IfUnchanged): Promise<void> {
    await this.transport.delete(pathOf(name), params);
  }

  /** Stores listed facts with their ids, sources and times. Current ones must be lines of `entry`. */
  async import(store: string, params: Body<"ImportFacts">): Promise<ImportedFacts> {
    return this.transport.post(`${paths.memoryStore(store)}/facts:import`, params);
  }
}

function pathOf(name: string): string {
  return paths.resource(name, "memory-stores", "facts");
}
