import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import type { ListQuery } from "../shapes.js";
import type { Change } from "../types.js";
import { Resource } from "./resource.js";

/** The history of a memory store. */
export class Changes extends Resource {
  /** Newest first, without their `entries`. */
  list(store: string, params?: ListQuery<"ListChanges">): Pages<Change> {
    return this.transport.list(`${paths.memoryStore(store)}/changes`, "memory_changes", params);
  }

  async get(name: string): Promise<Change> {
    return this.transport.get(pathOf(name));
  }

  /** Undoes a change with a new one, which it returns. */
  async revert(name: string): Promise<Change> {
    return this.transport.post(`${pathOf(name)}:revert`);
  }
}

function pathOf(name: string): string {
  return paths.resource(name, "memory-stores", "changes");
}
