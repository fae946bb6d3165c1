// What a run left out for one actor, and why: rejected facts, which a person may keep, and refused items.

import { idOf, post } from "../api.js";
import { factText } from "../memory/facts.js";
import { citation } from "../memory/sources.js";
import { refresh } from "../navigation.js";
import { button, link } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/feedback.js";
import { field } from "../ui/form.js";
import { count, number, visibleId } from "../ui/format.js";

export const isKeepable = (fact) => Boolean(fact.text) && !fact.stays;

export function rejections(result, run) {
  const { stats = {}, rejected_facts: facts = [], refused_items: items = [] } = result;
  const factRows = facts.map((fact) => factRow(fact, result, run));
  const rows = [
    group(factRows, stats.facts_rejected, "rejected fact"),
    group(items.map(itemRow), stats.items_refused, "item that the provider refused", "items that the provider refused"),
  ].flat();
  return rows.length > 0 && h("ul", { class: "facts rejections" }, rows);
}

function group(rows, total, ...noun) {
  if (!rows.length) return [];
  const heading =
    total > rows.length ? `${number(rows.length)} of ${count(total, ...noun)}` : count(rows.length, ...noun);
  return [h("li", { class: "heading" }, h("h4", {}, heading)), ...rows];
}

function factRow(fact, { actor_id: actor, memory }, { store, writable }) {
  const holder = isKeepable(fact) && memory?.find((entry) => entry.content?.includes(fact.text));
  const offer = writable && isKeepable(fact) && button("Keep…", () => keep(fact, store, actor));
  return h(
    "li",
    {},
    fact.text ? factText(fact) : h("p", { class: "muted" }, "Its text is not stored."),
    h("span", { class: "beside-fact" }, holder ? link("In memory", holder.name) : offer),
    h("small", { class: "reason" }, fact.reason),
    fact.sources?.map((source) => citation(fact, source)),
  );
}

const itemRow = ({ session, item_id: item, reason }) =>
  h(
    "li",
    {},
    link(`A message in ${visibleId(idOf(session))}`, session, { item }),
    h("small", { class: "reason" }, reason),
  );

function keep({ text, reason, sources }, store, actor) {
  async function save(values) {
    const fact = await post(`${store}/facts`, { ...values, actor_id: actor, sources }, { keep_sources: true });
    refresh();
    toast(h("span", {}, "The fact was kept. ", link("See its story", fact.name)));
  }
  const fields = [
    field("Text", h("textarea", { name: "text", required: true, dir: "auto" }, text), `Why it was rejected: ${reason}`),
    field("Entry", h("input", { name: "path", required: true, value: "/notes.md" }), "It is created if need be."),
  ];
  openDialog(`Keep this fact about ${visibleId(actor)}?`, fields, "Keep", save);
}
