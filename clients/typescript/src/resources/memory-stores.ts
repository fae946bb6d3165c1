import type { Pages, Paging } from "../pages.js";
import * as paths from "../paths.js";
import type { Body, Changes, ListQuery } from "../shapes.js";
import type { MemoryActor, MemoryStore, Proposal } from "../types.js";
import { Resource } from "./resource.js";

type Settable = Pick<Body<"CreateMemoryStore">, "display_name" | "description" | "metadata">;

export class MemoryStores extends Resource {
  async create(id: string, params?: Settable): Promise<MemoryStore> {
    const query = { managed_memory_store_id: id.replace(/^memory-stores\//, "") };
    return this.transport.post("memory-stores", params, { query });
  }

  async get(store: string): Promise<MemoryStore> {
    return this.transport.get(paths.memoryStore(store));
  }

  list(params?: Paging): Pages<MemoryStore> {
    return this.transport.list("memory-stores", "managed_memory_stores", params);
  }

  async update(store: string, changes: Changes<Settable>): Promise<MemoryStore> {
    return this.transport.update(paths.memoryStore(store), changes);
  }

  async delete(store: string): Promise<void> {
    await this.transport.delete(paths.memoryStore(store));
  }

  listActors(store: string, params?: ListQuery<"ListMemoryActors">): Pages<MemoryActor> {
    return this.transport.list(`${paths.memoryStore(store)}/actors`, "actors", params);
  }

  /** What dry runs propose for the actor, and the facts that runs rejected. */
  listProposals(store: string, params: ListQuery<"ListProposals">): Pages<Proposal> {
    return this.transport.list(`${paths.memoryStore(store)}/proposals`, "proposals", params);
  }

  /** Removes the actor's entries and their history for good. */
  async eraseActor(store: string, params: Body<"EraseMemoryActor">): Promise<void> {
    await this.transport.post(`${paths.memoryStore(store)}/actors:erase`, params);
  }
}
