import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent, type AgentInputItem, run } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { FailedPrecondition, NotFound } from "afterturn";
import { memoryTools, Session } from "afterturn/openai-agents";
import { deadUrl } from "./support/proxy.js";
import { actor_id, client, distilled, indexed, newStores, patient, transcript } from "./support/server.js";

const user = (content: string) => ({ role: "user", content }) as const;
const saying = (text: string) => [assistantMessage(text)];
const prompts = (model: ScriptedModel) => model.calls.map((call) => JSON.stringify(call.request.input));

for (const stream of [false, true]) {
  test(`a ${stream ? "streamed" : "plain"} turn gets its context, stores none of it, and is distilled`, async () => {
    const stores = await newStores();
    await client.facts.create(stores.memoryStore, { actor_id, text: "Loves peanut satay" });
    const recall = functionCall("recall", { query: "peanut satay" }, { callId: "c" });
    const model = new ScriptedModel([[recall], saying("Noted."), saying("Bye.")]);
    const agent = new Agent({ name: "assistant", model, tools: memoryTools(client, stores) });
    for (const input of ["I am allergic to peanuts.", [user("No more peanut satay, then?")]]) {
      const session = new Session(client, stores);
      const options = { session, callModelInputFilter: session.contextFilter({ ...stores, ...patient }) };
      if (stream) await (await run(agent, input, { ...options, stream })).completed;
      else await run(agent, input, options);
    }

    assert.match(prompts(model)[0] ?? "", /Loves peanut satay.*I am allergic/);
    assert.match(prompts(model)[2] ?? "", /I am allergic.*Noted.*Loves peanut satay.*No more/);
    const said = await transcript(stores);
    assert.match(said[2] ?? "", /^TOOL_RESULT: .*Loves peanut satay/s);
    assert.deepEqual(said.toSpliced(2, 1), [
      "USER: I am allergic to peanuts.",
      'TOOL_CALL: {"query":"peanut satay"}',
      "ASSISTANT: Noted.",
      "USER: No more peanut satay, then?",
      "ASSISTANT: Bye.",
    ]);
    assert.equal((await client.sessions.get(stores.sessionStore, stores.sessionId)).item_count, "6");
    assert.ok((await distilled(stores)).includes("I am allergic to peanuts."));
  });
}

test("a run that waits for approval resumes, with each item stored once", async () => {
  const stores = await newStores();
  await client.facts.create(stores.memoryStore, { actor_id, text: "Keeps bees" });
  const model = new ScriptedModel([[functionCall("forget", { fact: "Keeps bees" }, { callId: "c" })], saying("Done.")]);
  const tools = memoryTools(client, stores).map((tool) => ({ ...tool, needsApproval: async () => true }));
  const agent = new Agent({ name: "assistant", model, tools });
  const session = new Session(client, stores);
  const options = { session, callModelInputFilter: session.contextFilter({ ...stores, ...patient }) };
  const { state, interruptions } = await run(agent, "Forget my bees.", options);
  for (const interruption of interruptions) state.approve(interruption);
  await run(agent, state, options);
  assert.deepEqual(await transcript(stores), [
    "USER: Forget my bees.",
    'TOOL_CALL: {"fact":"Keeps bees"}',
    "TOOL_RESULT: Forgotten from /notes.md.",
    "ASSISTANT: Done.",
  ]);
});

test("a limit keeps whole turns, and what it leaves out comes back as context", async () => {
  const stores = await newStores();
  const lastTurn: AgentInputItem[] = [
    user("Is the locker room open?"),
    functionCall("look", {}, { callId: "c" }),
    { type: "function_call_result", name: "look", callId: "c", status: "completed", output: "open" },
    assistantMessage("Yes."),
  ];
  const session = new Session(client, { ...stores, limit: 2 });
  await session.addItems([user("My locker is number 417."), assistantMessage("Noted."), ...lastTurn]);
  assert.equal(JSON.stringify(await session.getItems()), JSON.stringify(lastTurn));
  await indexed(stores);
  const model = new ScriptedModel([saying("417.")]);
  const options = { session, callModelInputFilter: session.contextFilter(patient) };
  await run(new Agent({ name: "assistant", model }), "Which number is my locker?", options);
  assert.match(prompts(model)[0] ?? "", /Yes\..*number 417/);
  assert.equal(prompts(model)[0]?.match(/locker room/g)?.length, 1);
});

test("a compaction shortens the prompt and deletes nothing", async () => {
  const stores = await newStores();
  const compaction = { type: "compaction", id: "k", encrypted_content: "so far" } as const;
  const model = new ScriptedModel([saying("Noted."), [compaction, assistantMessage("Yes.")], saying("Bye.")]);
  const [agent, session] = [new Agent({ name: "assistant", model }), new Session(client, stores)];
  for (const input of ["I keep bees.", "Still there?", "Good night."]) await run(agent, input, { session });
  assert.doesNotMatch(prompts(model)[2] ?? "", /bees/);
  assert.deepEqual(
    (await transcript(stores)).filter((line) => line.startsWith("USER")),
    ["USER: I keep bees.", "USER: Good night."],
  );
});

test("a session is empty until its first item, and belongs to one actor", async () => {
  const stores = await newStores();
  const session = new Session(client, { ...stores, timeZone: "Europe/Prague" });
  const intruder = new Session(client, { ...stores, actorId: "bo" });
  await session.clearSession();
  assert.deepEqual(
    [await session.getItems(), await intruder.getItems(1), await session.popItem()],
    [[], [], undefined],
  );
  await Promise.all([
    session.addItems([user("a")]),
    new Session(client, { ...stores, timeZone: "Europe/Prague" }).addItems([user("a")]),
  ]);
  await assert.rejects(intruder.addItems([user("mine")]), FailedPrecondition);
  await assert.rejects(intruder.getItems(), FailedPrecondition);
  await session.addItems([user("b"), user("c")]);
  assert.deepEqual([await session.popItem(), await session.getItems(2)], [user("c"), [user("a"), user("b")]]);
  assert.equal(
    (await client.sessions.get(stores.sessionStore, await session.getSessionId())).time_zone,
    "Europe/Prague",
  );
  await session.clearSession();
  assert.deepEqual(await session.getItems(), []);
  await assert.rejects(new Session(client, { ...stores, sessionStore: "missing" }).addItems([user("a")]), NotFound);
});

test("without a context the turn goes on", async (t) => {
  const session = new Session(client.withOptions({ url: await deadUrl(t) }), await newStores());
  const onError = t.mock.fn((_: Error) => {});
  const agent = new Agent({ name: "assistant", model: new ScriptedModel([saying("Hello.")]) });
  const result = await run(agent, "Hi", { callModelInputFilter: session.contextFilter({ onError, ...patient }) });
  assert.deepEqual([result.finalOutput, onError.mock.calls[0]?.arguments[0].name], ["Hello.", "Unavailable"]);
});
