// The dialogs that create and edit a pipeline.

import { storesWithPermissions } from "../access.js";
import { idOf, post, update } from "../api.js";
import { address, go, refresh } from "../navigation.js";
import { STORE_KINDS } from "../stores.js";
import { button, link, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field, fieldError } from "../ui/form.js";
import { revising } from "../ui/revising.js";

export const TRIGGERS = { MANUAL_ONLY: "Manual", SCHEDULED: "Scheduled", ALWAYS_ON: "Always on" };
export const SPEAKERS = { false: "The user's words", true: "The assistant's too" };

// Settings that do nothing under any other trigger.
const TRIGGER_OF = { schedule: "SCHEDULED", min_new_items: "ALWAYS_ON", quiet_period: "ALWAYS_ON" };
const YEAR_SECONDS = 365 * 24 * 3600;

/** A button, or what the visitor lacks. */
export async function newPipelineOffer(caller) {
  const kinds = [STORE_KINDS["session-stores"], STORE_KINDS["memory-stores"]];
  const [sessionStores, memoryStores] = await Promise.all(kinds.map((kind) => storesWithPermissions(kind, caller)));
  const readable = sessionStores.filter((store) => store.permission);
  const writable = memoryStores.filter((store) => store.permission === "WRITE");
  const lack = ({ noun, collection }, verb) =>
    h("small", {}, "A new pipeline needs a ", link(noun, collection), ` that you may ${verb}.`);
  if (!readable.length) return lack(kinds[0], "read");
  if (!writable.length) return lack(kinds[1], "write");
  return button("New pipeline", () => createPipeline(readable, writable), "primary");
}

function createPipeline(sessionStores, memoryStores) {
  async function create(values) {
    const pipeline = await post("memory-pipelines", toPipeline(values, Object.keys(values))).catch((error) => {
      throw error.status === 409 ? fieldError("memory_store", "A pipeline already joins these two stores.") : error;
    });
    go(address(pipeline.name));
  }
  const choice = (name, stores) =>
    select(name, [["", "Choose…"], ...stores.map((store) => [store.name, idOf(store.name)])]);
  const stores = pair(
    field("Session store", choice("session_store", sessionStores)),
    field("Memory store", choice("memory_store", memoryStores)),
  );
  openDialog("New pipeline", [stores, settingFields({})], "Create", create);
}

export function editPipeline(pipeline) {
  const pathOf = (name) => (name === "display_name" ? name : `dreamer_policy.${name}`);
  const write = (values, { etag }, changed) =>
    update(pipeline.name, { ...toPipeline(values, changed), etag }, changed.map(pathOf));
  const save = revising(pipeline, { valuesOf, write, done: refresh });
  openDialog("Edit pipeline", settingFields(valuesOf(pipeline)), "Save", save);
}

const valuesOf = ({ display_name, dreamer_policy: policy }) => ({
  ...policy,
  display_name,
  quiet_period: policy.quiet_period?.slice(0, -1),
  remember_assistant: String(Boolean(policy.remember_assistant)),
});

function toPipeline({ session_store, memory_store, display_name, ...values }, changed) {
  const idle = changed.find((name) => values[name] && name in TRIGGER_OF && TRIGGER_OF[name] !== values.trigger);
  if (idle)
    throw fieldError(idle, `This needs the trigger “${TRIGGERS[TRIGGER_OF[idle]]}”. Choose that, or empty this.`);
  const policy = {
    ...values,
    quiet_period: values.quiet_period && `${Number(values.quiet_period)}s`,
    remember_assistant: values.remember_assistant === "true",
  };
  const given = Object.entries(policy).filter(([, value]) => value);
  return { session_store, memory_store, display_name, dreamer_policy: Object.fromEntries(given) };
}

const pair = (...fields) => h("div", { class: "pair" }, fields);

function settingFields(values) {
  const text = (name, placeholder) => h("input", { name, value: values[name], placeholder });
  const whole = (name, range) => h("input", { name, value: values[name], type: "number", ...range });
  const choice = (name, labels) => select(name, Object.entries(labels), values[name]);
  const instructions = h("textarea", { name: "instructions", rows: 3 }, values.instructions);
  const quietPeriod = whole("quiet_period", { min: 5, max: YEAR_SECONDS, step: "any" });
  return [
    pair(
      field("Display name", text("display_name", "Made from the stores' ids")),
      field("Model", text("model", "The server's default")),
    ),
    field("Instructions", instructions, "What to keep and how to lay it out. The model builtin cannot follow them."),
    pair(
      field("Trigger", choice("trigger", TRIGGERS), "“Always on” distils as actors talk."),
      field("Schedule", text("schedule"), "Cron in UTC, as in 30 2 * * *. Empty: daily."),
      field(
        "New items",
        whole("min_new_items", { min: 1, max: 2 ** 31 - 1 }),
        "“Always on” waits for this many. Empty: 10.",
      ),
      field("Quiet period", quietPeriod, "Or for this many quiet seconds. Empty: 1,800."),
      field("Session filter", text("session_filter"), 'As in metadata.channel = "web". Empty: all.'),
      field("Budget per run", whole("max_tokens_per_run", { min: 0 }), "In model tokens. Empty: no cap."),
      field("Time zone", text("time_zone"), "As in Europe/Prague, for “yesterday”. Empty: UTC."),
      field("Remembers", choice("remember_assistant", SPEAKERS)),
    ),
  ];
}
