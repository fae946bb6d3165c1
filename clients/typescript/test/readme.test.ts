import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { assistantMessage, ScriptedModel } from "@openai/agents/testing";
import { scriptedModel } from "./support/ai-model.js";

const readme = readFileSync(new URL("../README.md", import.meta.url), "utf8");
const [plain = "", agents = "", aiSdk = ""] = [...readme.matchAll(/```ts\n(.*?)```/gs)].map((found) => found[1]);
let runs = 0;

async function runTwice(example: string, model?: object): Promise<void> {
  Object.assign(globalThis, { model });
  for (let round = 0; round < 2; round++) {
    const file = new URL(`example-${runs++}.js`, import.meta.url);
    writeFileSync(file, example);
    await import(file.href);
  }
}

test("the first example remembers", async (t) => {
  const log = t.mock.method(console, "log", () => {});
  await runTwice(plain);
  assert.deepEqual(
    log.mock.calls.map((call) => call.arguments[0]),
    Array(2).fill("I am allergic to peanuts."),
  );
});

test("the frameworks' examples know it, and go on with their conversations", async () => {
  const agentsModel = new ScriptedModel([[assistantMessage("Better not.")], [assistantMessage("No.")]]);
  const aiModel = scriptedModel("Better not.", "No.");
  await runTwice(agents, agentsModel);
  await runTwice(aiSdk, aiModel);
  for (const prompt of [agentsModel.lastCall?.request.input, aiModel.doGenerateCalls.at(-1)?.prompt]) {
    assert.match(JSON.stringify(prompt), /Better not.*allergic to peanuts.*Can I eat/);
  }
});
