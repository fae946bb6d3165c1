import type { Pages, Paging } from "../pages.js";
import * as paths from "../paths.js";
import type { Body, Changes, ListQuery } from "../shapes.js";
import type { SessionActor, SessionStore } from "../types.js";
import { Resource } from "./resource.js";

type Settable = Pick<Body<"CreateSessionStore">, "description" | "metadata" | "searchable">;

export class SessionStores extends Resource {
  /** A `searchable` store's messages are indexed, for `context` and `sessions.search`. */
  async create(id: string, params?: Settable): Promise<SessionStore> {
    const query = { session_store_id: id.replace(/^session-stores\//, "") };
    return this.transport.post("session-stores", params, { query });
  }

  async get(store: string): Promise<SessionStore> {
    return this.transport.get(paths.sessionStore(store));
  }

  list(params?: Paging): Pages<SessionStore> {
    return this.transport.list("session-stores", "session_stores", params);
  }

  async update(store: string, changes: Changes<Settable>): Promise<SessionStore> {
    return this.transport.update(paths.sessionStore(store), changes);
  }

  async delete(store: string): Promise<void> {
    await this.transport.delete(paths.sessionStore(store));
  }

  listActors(store: string, params?: ListQuery<"ListSessionActors">): Pages<SessionActor> {
    return this.transport.list(`${paths.sessionStore(store)}/actors`, "actors", params);
  }

  /** Deletes all the actor's sessions. */
  async eraseActor(store: string, params: Body<"EraseSessionActor">): Promise<void> {
    await this.transport.post(`${paths.sessionStore(store)}/actors:erase`, params);
  }
}
