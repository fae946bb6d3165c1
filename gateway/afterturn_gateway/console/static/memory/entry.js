// One entry as a card: its facts, and editing, pinning and deleting it.

import { canWrite } from "../access.js";
import { idOf, list, listAll, remove, rootOf, update } from "../api.js";
import { address, go, here, refresh } from "../navigation.js";
import { button, link } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { kept } from "../ui/drafts.js";
import { badge, note, toast } from "../ui/feedback.js";
import { time, visibleId } from "../ui/format.js";
import { longText } from "../ui/long-text.js";
import { entryEditor } from "./editor.js";
import { factList } from "./facts.js";

/** Shows all the facts, or the first `limit` of them. `target` is the id of the fact to arrive at. */
export async function entryCard(entry, { limit, target }) {
  const collection = `${entry.name}/facts`;
  const { items: facts, next } = limit
    ? await list(collection, "facts", { page_size: limit })
    : { items: await listAll(collection, "facts", { page_size: 0 }) };
  const isTargetGone = target && !facts.some((fact) => idOf(fact.name) === target);
  const story = link("See what became of it", `${rootOf(entry.name)}/facts/${target}`);
  const body = h(
    "div",
    {},
    isTargetGone && h("div", { class: "padded" }, note("That fact is no longer in this entry. ", story)),
    factList(entry, facts, { isCut: Boolean(next), target }),
    next && h("p", { class: "padded" }, link("All of this entry's facts", entry.name)),
    !limit && entry.content && storedText(entry),
  );
  const actions =
    (await canWrite(entry.name)) &&
    h(
      "div",
      { class: "actions" },
      button("Edit", edit),
      button(entry.pinned ? "Unpin" : "Pin", () => togglePin(entry)),
      button("Delete", () => deleteEntry(entry), "danger"),
    );

  // The editor is kept, since a write to any other entry draws the page again.
  function edit() {
    if (actions) actions.hidden = true;
    if (!kept.has(entry.name)) kept.set(entry.name, entryEditor(entry));
    fill(body, h("div", { class: "padded" }, kept.get(entry.name)));
    body.querySelector("textarea").focus();
  }

  if (kept.has(entry.name)) edit();
  return h("section", { class: "card", id: entry.name, tabindex: -1 }, h("header", {}, caption(entry), actions), body);
}

function caption({ name, path, pinned, description, session_id: session, update_time: updated }) {
  const title = h("div", { class: "title" }, h("h2", {}, link(path, name)), pinned && badge("Pinned", "warning"));
  const about = [description, session && `Only in session ${visibleId(session)}`, "Updated "].filter(Boolean);
  return h("div", {}, title, h("small", {}, about.join(" · "), time(updated)));
}

const storedText = ({ content }) =>
  h("details", { class: "stored" }, h("summary", {}, "The text as stored"), longText("pre", content));

async function togglePin(entry) {
  await update(entry.name, { pinned: !entry.pinned }, ["pinned"]);
  refresh();
  toast(entry.pinned ? "Pipelines may change this entry again." : "Pipelines will leave this entry as it is.");
}

async function deleteEntry({ name, path, etag, actor_id: actor }) {
  await remove(name, { etag });
  if (here().name === name) go(address(rootOf(name), { actor }), { replace: true });
  else refresh();
  const history = link("its history", `${rootOf(name)}/changes`, { actor, entry: idOf(name) });
  toast(h("span", {}, `${path} was deleted. You can bring it back from `, history, "."));
}
