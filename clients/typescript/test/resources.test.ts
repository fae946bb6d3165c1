import assert from "node:assert/strict";
import { test } from "node:test";
import { Aborted, AlreadyExists, FailedPrecondition, InvalidArgument, NotFound, PermissionDenied } from "afterturn";
import { actor_id, client, factTexts, indexed, newId, newSession, newStores } from "./support/server.js";

const names = (resources: { name: string }[]) => resources.map((resource) => resource.name);

test("setUp is safe twice, at once, and over what exists", async () => {
  const id = newId();
  await client.sessionStores.create(id, { description: "mine" });
  const [first, second] = await Promise.all([client.setUp(id, id), client.setUp(id, `memory-stores/${id}`)]);
  assert.deepEqual([first.name, first.dreamer_policy.trigger], [second.name, "ALWAYS_ON"]);
  await client.pipelines.update(first.name, { dreamer_policy: { instructions: "Be brief." } });
  const { dreamer_policy } = await client.setUp(id, id);
  assert.deepEqual([dreamer_policy.trigger, dreamer_policy.instructions], ["ALWAYS_ON", "Be brief."]);
  const store = await client.sessionStores.get(id);
  assert.deepEqual([store.searchable, store.description], [true, "mine"]);
});

test("stores", async () => {
  for (const stores of [client.sessionStores, client.memoryStores]) {
    const id = newId();
    const { name } = await stores.create(id, { description: "old", metadata: { a: "b" } });
    await assert.rejects(stores.create(name), AlreadyExists);
    const updated = await stores.update(id, { description: null, metadata: undefined });
    assert.deepEqual([updated.description, updated.metadata], [undefined, { a: "b" }]);
    await assert.rejects(stores.update(id, {}), /nothing to update/);
    assert.ok(names(await stores.list().toArray()).includes(name));
    await stores.delete(name);
    await assert.rejects(stores.get(id), NotFound);
  }
});

test("sessions", async () => {
  const [store, parent] = await newSession();
  const metadata = { 'a "key"': 'x" AND actor_id = "y' };
  const child = await client.sessions.create(store, { actor_id, parent_session_id: parent });
  await client.sessions.update(store, child.session_id, { metadata });
  const fork = await client.sessions.fork(store, { source_session_id: parent, actor_id: "bo" });
  assert.deepEqual(names(await client.sessions.list(store, { actor_id, metadata }).toArray()), [child.name]);
  assert.deepEqual(names(await client.sessions.list(store, { filter: 'actor_id = "bo"' }).toArray()), [fork.name]);
  await assert.rejects(client.sessions.delete(store, parent), FailedPrecondition);
  await client.sessions.delete(store, parent, { force: true });
  assert.deepEqual(
    (await client.sessionStores.listActors(store).toArray()).map((actor) => actor.actor_id),
    ["bo"],
  );
  await client.sessionStores.eraseActor(store, { actor_id: "bo" });
  assert.deepEqual(await client.sessions.list(store).toArray(), []);
});

test("entries and their history", async () => {
  const { memoryStore } = await newStores();
  const place = { actor_id, path: "/pets.md" };
  const { name, etag } = await client.entries.create(memoryStore, {
    ...place,
    content: "Keeps bees",
    managed_memory_entry_id: "pets",
  });
  await client.entries.put(memoryStore, { ...place, content: "Has a cat", append: true });
  await assert.rejects(client.entries.update(name, { pinned: true, etag }), Aborted);
  await assert.rejects(client.entries.delete(name, { etag }), Aborted);
  const [found] = await client.entries.search(memoryStore, { actor_id, query: "cat" });
  assert.deepEqual(
    [found?.managed_memory_entry.name, found?.fact],
    [`memory-stores/${memoryStore}/entries/pets`, "Has a cat"],
  );
  const [latest] = await client.changes.list(memoryStore, { limit: 1 }).toArray();
  assert.ok(latest);
  assert.equal((await client.changes.get(latest.name)).entries?.[0]?.before?.content, "Keeps bees");
  await client.changes.revert(latest.name);
  assert.equal((await client.entries.get(name)).content, "Keeps bees");
  assert.equal((await client.memoryStores.listActors(memoryStore).toArray())[0]?.entry_count, "1");
  await client.memoryStores.eraseActor(memoryStore, { actor_id });
  assert.deepEqual(await client.entries.list(memoryStore, { actor_id }).toArray(), []);
});

test("facts", async () => {
  const [stores, other] = [await newStores(), await newStores()];
  const expire_time = "2999-01-01T00:00:00Z";
  const { name, etag } = await client.facts.create(stores.memoryStore, { actor_id, text: "Keeps bees", expire_time });
  assert.equal((await client.facts.update(name, { text: "Keeps wasps", etag })).expire_time, expire_time);
  assert.equal((await client.facts.update(name, { expire_time: null })).expire_time, undefined);
  const fact = await client.facts.get(name);
  await client.facts.import(other.memoryStore, {
    actor_id,
    facts: [fact],
    entry: await client.entries.get(fact.entry ?? ""),
  });
  await client.facts.delete(name);
  assert.deepEqual([await factTexts(stores), await factTexts(other)], [[], ["Keeps wasps"]]);
});

test("a conversation is searched, previewed, applied, put in context, reverted and erased", async () => {
  const stores = await newStores();
  const { sessionStore, memoryStore, pipeline } = stores;
  const said = "I am allergic to peanuts.";
  const question = { actor_id, query: "peanuts", memory_store: memoryStore };
  assert.deepEqual(await client.context(question), { text: "", pieces: [], pending_items: 0 });
  const { session_id } = await client.sessions.create(sessionStore, { actor_id });
  await client.items.append(sessionStore, session_id, [{ role: "user", content: said }]);
  await indexed(stores);
  assert.equal((await client.sessions.search(sessionStore, { actor_id, query: "peanuts" })).results[0]?.text, said);
  const extraction = await client.sessions.extract(sessionStore, session_id, {
    memory_store: memoryStore,
    dry_run: true,
  });
  assert.match(extraction.entries?.[0]?.content ?? "", /peanuts/);

  await assert.rejects(client.pipelines.run(pipeline, { actor_ids: [] }), InvalidArgument);
  const { name } = await client.runs.wait((await client.pipelines.run(pipeline, { dry_run: true })).name);
  assert.equal((await client.runs.listActorResults(name).toArray())[0]?.actor_id, actor_id);
  assert.equal((await client.memoryStores.listProposals(memoryStore, { actor_id }).toArray())[0]?.run, name);
  await client.runs.wait((await client.runs.apply(name)).name);
  assert.match((await client.context(question)).text, /allergic to peanuts/);
  await client.runs.wait((await client.runs.revert(name)).name);
  assert.deepEqual(await factTexts(stores), []);
  await assert.rejects(client.runs.cancel(name), FailedPrecondition);
  assert.deepEqual(names(await client.runs.list(pipeline).toArray()), [name]);
  await client.pipelines.delete(pipeline);
  await assert.rejects(client.pipelines.get(pipeline), NotFound);
});

test("an actor token reaches one actor, who can be erased", async () => {
  const [store] = await newSession();
  const actor = { actor_id: newId() };
  const { name, token } = await client.actorTokens.create({ ...actor, stores: [store], permission: "WRITE" });
  const { sessions } = client.withOptions({ token });
  const own = await sessions.create(store, actor);
  assert.deepEqual(names(await sessions.list(store).toArray()), [own.name]);
  await assert.rejects(sessions.create(store, { actor_id }), PermissionDenied);
  await client.actorTokens.delete(name);
  await assert.rejects(client.actorTokens.delete(name), NotFound);
  assert.deepEqual((await client.eraseActor(actor)).erased_stores, [store]);
});

test("principals and grants", async () => {
  const { sessionStore, memoryStore } = await newStores();
  const principal = { name: newId(), principal_type: "SERVICE_PRINCIPAL" } as const;
  const created = await client.principals.create({ name: principal.name });
  assert.deepEqual(await client.principals.get(principal.name), created);
  assert.ok(names(await client.principals.list().toArray()).includes(created.name));
  const { name, token } = await client.principals.createToken(principal.name, { ttl: "600s" });
  assert.deepEqual(names(await client.principals.listTokens(principal.name).toArray()), [name]);
  const theirs = client.withOptions(await client.withOptions({ token }).principals.exchangeToken());
  assert.deepEqual(await theirs.principals.getCaller(), created);
  const stores = [`session-stores/${sessionStore}`, `memory-stores/${memoryStore}`];
  for (const store of stores) await client.grants.grant(store, { principal, permission: "WRITE" });
  await assert.rejects(theirs.setUp(sessionStore, memoryStore), /only its creator/);
  for (const store of stores) {
    assert.deepEqual(await client.grants.list(store).toArray(), [await theirs.grants.getOwn(store)]);
    await client.grants.revoke(store, { principal });
    assert.deepEqual(await client.grants.list(store).toArray(), []);
  }
  await assert.rejects(client.grants.getOwn(sessionStore), /either kind/);
  await client.principals.deleteToken(name);
  await client.principals.delete(principal.name);
  await assert.rejects(client.principals.get(principal.name), NotFound);
});
