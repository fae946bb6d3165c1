import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Client } from "afterturn";

export const client = new Client();
export const actor_id = "ada";

export function newId(): string {
  return `t-${randomUUID()}`;
}

/** Stores and a pipeline of a test's own, with the options that the adapters take. */
export async function newStores() {
  const id = newId();
  const { name: pipeline } = await client.setUp(id, id);
  await client.pipelines.update(pipeline, { dreamer_policy: { trigger: "MANUAL_ONLY" } });
  return { sessionStore: id, memoryStore: id, actorId: actor_id, sessionId: "monday", pipeline };
}

export type Stores = Awaited<ReturnType<typeof newStores>>;

export async function newSession(): Promise<[store: string, sessionId: string]> {
  const { name } = await client.sessionStores.create(newId());
  return [name, (await client.sessions.create(name, { actor_id })).session_id];
}

export async function factTexts({ memoryStore }: Stores): Promise<string[]> {
  return (await client.facts.list(memoryStore, { actor_id }).toArray()).map((fact) => fact.text);
}

/** The facts after a run that could read every item. */
export async function distilled(stores: Stores): Promise<string[]> {
  const run = await client.runs.wait((await client.pipelines.distil(stores.pipeline, { actor_id })).name);
  assert.deepEqual([run.state, run.stats.items_unreadable], ["SUCCEEDED", 0]);
  return factTexts(stores);
}

export async function indexed({ sessionStore }: Stores): Promise<void> {
  while ((await client.sessions.search(sessionStore, { actor_id, query: "any" })).pending_items) await setTimeout(100);
}

/** Who said what, as the server reads the session. */
export async function transcript({ sessionStore, sessionId }: Stores): Promise<string[]> {
  const items = await client.sessions.transcript(sessionStore, sessionId).toArray();
  return items.flatMap((item) => item.turns ?? []).map((turn) => `${turn.role}: ${turn.text}`);
}

/** So that a busy machine does not cost a test its context. */
export const patient = { timeoutMs: 60_000 };
