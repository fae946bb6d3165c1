import assert from "node:assert/strict";
import { test } from "node:test";
import { History, memoryTools, withContext } from "afterturn/ai-sdk";
import * as ai from "ai";
import { scriptedModel } from "./support/ai-model.js";
import { deadUrl, faultyProxy } from "./support/proxy.js";
import {
  actor_id,
  client,
  distilled,
  factTexts,
  newStores,
  patient,
  type Stores,
  transcript,
} from "./support/server.js";

const isVersion6 = !("createSummaryMessage" in ai);

/** What the tool tells the model that calls it. */
async function use(stores: Omit<Stores, "sessionStore">, tool: string, input: object): Promise<string> {
  const result = await ai.generateText({
    model: scriptedModel({ tool, input }),
    tools: memoryTools(client, stores),
    prompt: "Go.",
  });
  return result.toolResults[0]?.output as string;
}

for (const generate of [ai.generateText, ai.streamText]) {
  test(`with ${generate.name} of version ${isVersion6 ? 6 : 7} a turn gets its context, stores none of it, and is distilled`, async () => {
    const stores = await newStores();
    await client.facts.create(stores.memoryStore, { actor_id, text: "Loves peanut satay" });
    const model = scriptedModel({ tool: "remember", input: { fact: "Cooks on Sundays" } }, "Noted.", "Bye.");
    for (const content of ["I am allergic to peanuts.", "No more peanut satay, then?"]) {
      const history = new History(client, stores);
      await history.append([{ role: "user", content }]);
      const result = await generate({
        model: history.withContext(model, { ...stores, ...patient }),
        messages: await history.load(),
        tools: memoryTools(client, stores),
        stopWhen: ai.stepCountIs(3),
      });
      await history.append(isVersion6 ? (await result.response).messages : await result.responseMessages);
    }

    const prompts = [...model.doGenerateCalls, ...model.doStreamCalls].map((call) => JSON.stringify(call.prompt));
    assert.match(prompts[0] ?? "", /Loves peanut satay.*I am allergic/);
    assert.match(prompts[2] ?? "", /I am allergic.*Noted.*Loves peanut satay.*No more/);
    assert.deepEqual(
      prompts.map((prompt) => prompt.match(/Loves peanut|I am allergic/g)?.length),
      [2, 2, 2],
    );
    assert.deepEqual(await transcript(stores), [
      "USER: I am allergic to peanuts.",
      'TOOL_CALL: {"fact": "Cooks on Sundays"}',
      "TOOL_RESULT: Remembered in /notes.md.",
      "ASSISTANT: Noted.",
      "USER: No more peanut satay, then?",
      "ASSISTANT: Bye.",
    ]);
    assert.ok((await distilled(stores)).includes("I am allergic to peanuts."));
  });
}

test("UI messages are kept as they last stood, and distilled", async () => {
  const stores = await newStores();
  const history = new History<ai.UIMessage>(client, stores);
  await history.append([{ id: "u", role: "user", parts: [{ type: "text", text: "I am allergic to peanuts." }] }]);
  for (const reply of [{ tool: "recall", input: { query: "food" } }, "Noted."]) {
    const originalMessages = await history.load();
    const messages = await ai.convertToModelMessages(originalMessages);
    const result = ai.streamText({ model: scriptedModel(reply), messages, tools: memoryTools(client, stores) });
    const finished: ai.UIMessage[] = [];
    const stream = result.toUIMessageStream({
      originalMessages,
      generateMessageId: () => "a",
      onFinish: ({ responseMessage }) => void finished.push(responseMessage),
    });
    await stream.pipeTo(new WritableStream());
    await history.append(finished);
  }
  const kinds = (await history.load()).map(({ parts }) => parts.map((part) => part.type));
  assert.deepEqual(kinds, [["text"], ["step-start", "tool-recall", "step-start", "text"]]);
  assert.deepEqual(await distilled(stores), ["I am allergic to peanuts."]);
});

test("files reach the model again from the history", async () => {
  const history = new History(client, await newStores());
  const url = new URL("https://files.example/a.pdf");
  const files = [Buffer.from("hi"), url, ...(isVersion6 ? [] : [{ type: "url", url } as const])];
  await history.append([
    { role: "user", content: files.map((data) => ({ type: "file", data, mediaType: "application/pdf" })) },
  ]);
  const model = scriptedModel();
  await ai.generateText({ model, messages: await history.load() });
  const sent = JSON.stringify(model.doGenerateCalls[0]?.prompt).match(/aGk=|files\.example/g);
  assert.deepEqual(sent, ["aGk=", ...files.slice(1).map(() => url.host)]);
  assert.equal((await history.pop())?.role, "user");
  await history.append([{ role: "user", content: "Hi" }]);
  await history.clear();
  assert.deepEqual(await history.load(), []);
});

test("when Afterturn is down, silent or refuses, the turn goes on and says why", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const options = { actorId: actor_id, memoryStore: "missing" };
  const cases = [
    { url: await deadUrl(t), ...patient, why: /without its context: cannot reach/ },
    { url: (await faultyProxy(t, "hang")).url, timeoutMs: 100, why: /no answer within 100 ms/ },
    { url: undefined, ...patient, why: /missing/ },
  ];
  for (const { url, timeoutMs, why } of cases) {
    const model = withContext(client.withOptions({ url }), scriptedModel("Hello."), { ...options, timeoutMs });
    assert.equal((await ai.generateText({ model, prompt: "Hi" })).text, "Hello.");
    assert.match(String(warn.mock.calls.at(-1)?.arguments[0]), why);
  }
});

test("remember saves a fact once, for its own actor, and never a secret", async () => {
  const stores = await newStores();
  assert.equal(await use(stores, "recall", { query: "bees" }), "Nothing is remembered.");
  assert.equal(
    await use(stores, "remember", { fact: "- Keeps\nbees", path: "pets.md", actor_id: "bo" }),
    "Remembered in /pets.md.",
  );
  assert.equal(
    await use(stores, "remember", { fact: "keeps bees.", path: "/pets.md" }),
    "Already remembered in /pets.md.",
  );
  for (const input of [
    {},
    { fact: 7 },
    { fact: "-" },
    { fact: "---" },
    { fact: "a", path: "/../a" },
    { fact: "My card is 4111 1111 1111 1111" },
  ]) {
    assert.match(await use(stores, "remember", input), /^Error: /, JSON.stringify(input));
  }
  assert.deepEqual(await factTexts(stores), ["Keeps bees"]);
});

test("forget takes a fact as stored or as recalled, and never a near one", async () => {
  const stores = await newStores();
  await client.entries.put(stores.memoryStore, {
    actor_id,
    path: "/a.md",
    content: "# Pets\n- Keeps bees\n- Keeps bees and wasps\n- Has a cat",
  });
  await client.facts.create(stores.memoryStore, { actor_id, text: "Has a cat." });
  assert.match(await use(stores, "forget", { fact: "bees" }), /^Error: Nothing was forgotten.*Nearest:\nKeeps bees/);
  assert.equal(await use(stores, "forget", { fact: "keeps bees." }), "Forgotten from /a.md.");
  const fact = (await use(stores, "recall", { query: "cat" })).split("\n").find((line) => line.includes("a cat"));
  assert.equal(await use(stores, "forget", { fact }), "Forgotten from /a.md, /notes.md.");
  assert.deepEqual(await factTexts(stores), ["Keeps bees and wasps"]);
});

test("recall falls back on entries where no context can be built", async (t) => {
  t.mock.method(console, "warn", () => {});
  const stores = await newStores();
  await client.sessionStores.update(stores.sessionStore, { searchable: false });
  await client.facts.create(stores.memoryStore, { actor_id, text: "Keeps bees" });
  assert.match(await use(stores, "recall", { query: "bees" }), /^\/notes\.md\n.*Keeps bees/);
});
