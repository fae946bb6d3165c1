import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import {
  Client,
  DeadlineExceeded,
  InvalidArgument,
  ResourceExhausted,
  SetupError,
  Unauthenticated,
  Unavailable,
} from "afterturn";
import { deadUrl, faultyProxy } from "./support/proxy.js";
import { actor_id, client, newId, newSession } from "./support/server.js";

test("an append and a pop whose answers are lost happen once", async (t) => {
  const session = await newSession();
  const lossy = async () => client.withOptions(await faultyProxy(t, "lose answer", { status: 504 }));
  await (await lossy()).items.append(...session, [1, 2, 3]);
  assert.equal((await (await lossy()).items.pop(...session))?.data, 3);
  assert.equal((await client.sessions.get(...session)).item_count, "2");
});

test("another write whose answer is lost is not repeated", async (t) => {
  const [store] = await newSession();
  const { url } = await faultyProxy(t, "lose answer");
  await assert.rejects(client.withOptions({ url }).sessions.create(store, { actor_id }), DeadlineExceeded);
  assert.equal((await client.sessions.list(store).toArray()).length, 2);
});

test("any write is repeated after a refusal, no sooner than asked", async (t) => {
  const { url, arrivals } = await faultyProxy(t, { status: 429, headers: { "retry-after": "1" } }, { status: 503 });
  await client.withOptions({ url }).sessionStores.create(newId());
  const [first = 0, second = 0] = arrivals;
  assert.equal(arrivals.length, 3);
  assert.ok(second - first >= 990);
});

test("the last error says whether the call may have happened", async (t) => {
  const session = await newSession();
  const append = (url: string) => client.withOptions({ url, retries: 1 }).items.append(...session, [1]);
  await assert.rejects(append(await deadUrl(t)), Unavailable);
  await assert.rejects(append((await faultyProxy(t, { status: 503 }, { status: 429 })).url), ResourceExhausted);
  await assert.rejects(append((await faultyProxy(t, "lose answer", { status: 503 })).url), DeadlineExceeded);
});

test("a timeout ends an attempt, and a signal ends a call or its pause", async (t) => {
  const { url } = await faultyProxy(t, { status: 503, headers: { "retry-after": "30" } }, "hang", "hang", "hang");
  for (let call = 0; call < 2; call++) {
    const signal = AbortSignal.timeout(300);
    await assert.rejects(
      client.withOptions({ url, signal }).principals.getCaller(),
      (error) => error === signal.reason,
    );
  }
  const hasty = client.withOptions({ url: (await faultyProxy(t, "hang")).url, timeoutMs: 50, retries: 0 });
  await assert.rejects(hasty.principals.getCaller(), { name: "DeadlineExceeded", message: /within 50 ms/ });
});

test("another server's answers are not taken for ours, nor its redirects followed", async (t) => {
  const redirect = { status: 307, headers: { location: "/api/2.0/agents/caller" } };
  const { url, arrivals } = await faultyProxy(t, { status: 404, body: "null" }, { status: 200, body: "<p>" }, redirect);
  for (let call = 1; call <= 3; call++) {
    await assert.rejects(client.withOptions({ url }).principals.getCaller(), {
      name: "ApiError",
      message: /as Afterturn would/,
    });
    assert.equal(arrivals.length, call);
  }
});

test("bad settings are named, and a token is never shown", async () => {
  const settings = [{ url: "localhost:8080" }, { url: "http://a:b@localhost" }, { token: " " }, { token: "a\nb" }];
  for (const options of [...settings, { timeoutMs: Infinity }, { retries: Number.NaN }]) {
    assert.throws(() => new Client(options), SetupError);
  }
  const stranger = new Client({ url: `${process.env.AFTERTURN_URL}/`, token: "not-a-token" });
  await assert.rejects(stranger.withOptions({ token: undefined }).principals.getCaller(), Unauthenticated);
  assert.doesNotMatch(inspect(stranger, { depth: null }), /not-a-token/);
});

test("an id addresses only what it names", async () => {
  const [store] = await newSession();
  const session_id = "a b:c%2F&d=é+";
  await client.sessions.create(store, { session_id, actor_id });
  assert.equal((await client.sessions.get(store, session_id)).session_id, session_id);
  for (const id of ["..", "", "\ud800", undefined as never]) {
    await assert.rejects(client.sessions.delete(store, id), InvalidArgument);
  }
  await assert.rejects(client.entries.delete(store), /not a name of the form/);
});
