// The dialogs that create and edit a pipeline.

import { idOf, listAll, post, update } from "../api.js";
import { address, go, refresh } from "../navigation.js";
import { STORE_KINDS } from "../stores.js";
import { select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/form.js";

export const TRIGGERS = { MANUAL_ONLY: "Manual", SCHEDULED: "Scheduled", ALWAYS_ON: "Always on" };

export async function createPipeline() {
  const stores = await Promise.all([
    storeField("Session store", "session_store", STORE_KINDS["session-stores"]),
    storeField("Memory store", "memory_store", STORE_KINDS["memory-stores"]),
  ]);
  openDialog("New pipeline", [pair(stores), settingFields({})], "Create", async (values) => {
    const pipeline = await post("memory-pipelines", toPipeline(values));
    go(address(pipeline.name));
  });
}

export function editPipeline(pipeline) {
  openDialog("Edit pipeline", settingFields(pipeline), "Save", async (values) => {
    await update(pipeline.name, { ...toPipeline(values), etag: pipeline.etag }, ["display_name", "dreamer_policy"]);
    refresh();
  });
}

const pair = (...fields) => h("div", { class: "pair" }, fields);

async function storeField(label, name, { collection, key, noun }) {
  const stores = await listAll(collection, key);
  if (!stores.length) throw new Error(`A pipeline needs a ${noun}. Create one first.`);
  return field(label, select(name, [["", "Choose…"], ...stores.map((store) => [store.name, idOf(store.name)])]));
}

function settingFields({ display_name: displayName, dreamer_policy: policy = {} }) {
  const input = (name, attributes) => h("input", { name, value: policy[name], ...attributes });
  const instructions = h("textarea", { name: "instructions", rows: 3 }, policy.instructions);
  return [
    pair(
      field(
        "Display name",
        h("input", { name: "display_name", value: displayName, placeholder: "Made from the stores' ids" }),
      ),
      field("Model", input("model", { placeholder: "The server's default" })),
    ),
    field("Instructions", instructions, "What to keep and how to lay it out. The model builtin cannot follow them."),
    pair(
      field(
        "Trigger",
        select("trigger", Object.entries(TRIGGERS), policy.trigger),
        "“Always on” distils as actors talk.",
      ),
      field("Schedule", input("schedule", { placeholder: "30 2 * * *" }), "Cron, in UTC. Empty: every 24 hours."),
    ),
    pair(
      field(
        "Session filter",
        input("session_filter", { placeholder: 'metadata.channel = "support"' }),
        "Empty: every session.",
      ),
      field(
        "Budget per run",
        input("max_tokens_per_run", { type: "number", min: 0 }),
        "In model tokens. Empty: no cap.",
      ),
    ),
  ];
}

function toPipeline({ session_store, memory_store, display_name, ...policy }) {
  const given = Object.entries(policy).filter(([, value]) => value);
  return { session_store, memory_store, display_name, dreamer_policy: Object.fromEntries(given) };
}
