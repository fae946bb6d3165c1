import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import type { Body, Changes, ListQuery, Query } from "../shapes.js";
import type { Extraction, FoundMessages, Session, TranscriptItem } from "../types.js";
import { Resource } from "./resource.js";

type NewSession = Pick<Body<"CreateSession">, "actor_id" | "parent_session_id" | "metadata" | "time_zone">;

export type SessionMatch = Partial<Omit<NewSession, "time_zone">>;

/** A filter, as for a pipeline's `session_filter`, for the sessions that match all of this. Values may hold any text. */
export function sessionFilter({ actor_id, parent_session_id, metadata = {} }: SessionMatch): string {
  const labels = Object.entries(metadata).map(([key, value]) => [`metadata.${JSON.stringify(key)}`, value]);
  return [...Object.entries({ actor_id, parent_session_id }), ...labels]
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => `${field} = ${JSON.stringify(value)}`)
    .join(" AND ");
}

export class Sessions extends Resource {
  async create(store: string, { session_id, ...session }: NewSession & Query<"CreateSession">): Promise<Session> {
    return this.transport.post(`${paths.sessionStore(store)}/sessions`, session, { query: { session_id } });
  }

  async get(store: string, sessionId: string): Promise<Session> {
    return this.transport.get(paths.session(store, sessionId));
  }

  /** Newest first by default. Ordered by activity, a session that is written to meanwhile may be missed. */
  list(store: string, params: ListQuery<"ListSessions"> & SessionMatch = {}): Pages<Session> {
    const { actor_id, parent_session_id, metadata, order_by = "create_time desc", ...rest } = params;
    const filter = [rest.filter, sessionFilter({ actor_id, parent_session_id, metadata })]
      .filter(Boolean)
      .join(" AND ");
    const query = { ...rest, order_by, filter };
    return this.transport.list(`${paths.sessionStore(store)}/sessions`, "sessions", query);
  }

  async update(
    store: string,
    sessionId: string,
    changes: Changes<Session, "metadata" | "time_zone">,
  ): Promise<Session> {
    return this.transport.update(paths.session(store, sessionId), changes);
  }

  async delete(store: string, sessionId: string, params?: Query<"DeleteSession">): Promise<void> {
    await this.transport.delete(paths.session(store, sessionId), params);
  }

  async fork(store: string, params: Body<"ForkSession">): Promise<Session> {
    const path = `${paths.sessionStore(store)}/sessions:fork`;
    return (await this.transport.post<{ session: Session }>(path, params)).session;
  }

  /** The actor's messages that bear on the query, best first. The store must be searchable. */
  async search(store: string, params: Body<"SearchItems">): Promise<FoundMessages> {
    const path = `${paths.sessionStore(store)}/items:search`;
    const answer = await this.transport.post<Partial<FoundMessages>>(path, params, { repeatable: true });
    return { results: [], pending_items: 0, ...answer };
  }

  /** The items as a pipeline reads them, oldest first: who said what, whichever framework wrote it. */
  transcript(store: string, sessionId: string, params?: ListQuery<"ListTranscriptItems">): Pages<TranscriptItem> {
    const query = { ...params, order_by: params?.order_by ?? "create_time asc" };
    return this.transport.list(`${paths.session(store, sessionId)}/transcript`, "transcript_items", query);
  }

  /** Distils one whole session into a memory store, now. */
  async extract(store: string, sessionId: string, params: Body<"ExtractMemories">): Promise<Extraction> {
    return this.transport.post(`${paths.session(store, sessionId)}/extractions`, params);
  }
}
