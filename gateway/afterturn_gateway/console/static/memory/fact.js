// One fact's own page: when it was said, what it replaced, and how it ends.

import { canWrite } from "../access.js";
import { get, idOf, listAll, remove, rootOf, unlessUnavailable, update } from "../api.js";
import { address, go, refresh } from "../navigation.js";
import { storeTrail } from "../stores.js";
import { button, link } from "../ui/controls.js";
import { confirmLoss, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { badge, toast } from "../ui/feedback.js";
import { field } from "../ui/form.js";
import { localTime, time } from "../ui/format.js";
import { page, properties } from "../ui/layout.js";
import { revising } from "../ui/revising.js";
import { factText } from "./facts.js";
import { citation } from "./sources.js";

const STATES = { CURRENT: ["Current", "good"], SUPERSEDED: ["Replaced"], EXPIRED: ["Expired"] };

export const factBadge = (fact) => badge(...STATES[fact.state]);

export async function factPage({ name }) {
  const store = rootOf(name);
  const fact = await get(name);
  const [replaced, successor, writable] = await Promise.all([
    listAll(`${store}/facts`, "facts", { actor_id: fact.actor_id, show_past: true, superseded_by: name }),
    fact.superseded_by && get(fact.superseded_by).catch(unlessUnavailable),
    canWrite(store),
  ]);
  const isCurrent = fact.state === "CURRENT";
  const heading = {
    trail: [storeTrail(store, fact.actor_id), isCurrent && link(fact.path, fact.entry, { fact: idOf(name) })],
    title: "Fact",
    status: [factBadge(fact), fact.standing && badge("In every context")],
    actions: writable && [
      isCurrent && button("Edit", () => edit(fact)),
      button("Delete", () => confirmDeletion(fact), "danger"),
    ],
  };
  return page(
    heading,
    h("div", { class: "card padded statement" }, factText(fact)),
    h("div", { class: "card padded" }, story(fact, replaced, successor)),
  );
}

function story(fact, replaced, successor) {
  const { sources = [], state } = fact;
  const other = (each) => h("p", {}, link(each.text, each.name), h("small", {}, " Stated ", time(each.stated_time)));
  const origin = sources.length
    ? sources.map((source) => citation(fact, source))
    : h("p", { class: "muted" }, "An agent or a person wrote it directly.");
  const ending = {
    CURRENT: [["Expires", fact.expire_time ? time(fact.expire_time) : "Never"]],
    EXPIRED: [["Expired", fact.end_time && time(fact.end_time)]],
    SUPERSEDED: [
      ["Held until", fact.end_time && time(fact.end_time)],
      ["Replaced by", successor ? other(successor) : "A fact that has since been deleted"],
    ],
  };
  return properties([
    ["Stated", [time(fact.stated_time), origin]],
    ["It replaced", replaced.length > 0 && replaced.map(other)],
    ...ending[state],
    [state === "CURRENT" ? "Filed in" : "Was filed in", fact.path],
  ]);
}

function edit(fact) {
  const valuesOf = ({ text, expire_time: expiry }) => ({ text, expire_time: expiry && localTime(expiry) });
  const write = ({ text, expire_time: expiry }, { etag }, changed) =>
    update(fact.name, { text, expire_time: expiry ? new Date(expiry) : undefined, etag }, changed);
  const expiry = { name: "expire_time", type: "datetime-local", max: "9999-01-01T00:00" };
  const fields = [
    field("Text", h("textarea", { name: "text", required: true, dir: "auto" }, fact.text)),
    field("Expiry", h("input", { ...expiry, value: valuesOf(fact).expire_time }), "In your time zone. Empty: never."),
  ];
  openDialog("Edit fact", fields, "Save", revising(fact, { valuesOf, write, done: refresh }));
}

function confirmDeletion(fact) {
  const [store, actor] = [rootOf(fact.name), fact.actor_id];
  async function act() {
    await remove(fact.name, { etag: fact.etag });
    go(address(store, { actor }), { replace: true });
    const history = link("the history", `${store}/changes`, { actor });
    toast(h("span", {}, "The fact was deleted. You can bring it back from ", history, "."));
  }
  const intro = "It will leave every search and context, and will not be distilled from the same words again.";
  confirmLoss({ title: "Delete this fact?", intro, losses: [factText(fact)], verb: "Delete", act });
}
