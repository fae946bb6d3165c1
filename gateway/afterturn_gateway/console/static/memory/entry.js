// One entry as a card: its facts, and editing, pinning and deleting it.

import { list, listAll, remove, rootOf, update } from "../api.js";
import { address, go, refresh } from "../navigation.js";
import { button, link, submitButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { badge, toast } from "../ui/feedback.js";
import { field, form } from "../ui/form.js";
import { time } from "../ui/format.js";
import { factList } from "./facts.js";

// By entry name. A draft outlasts its page, which a write to any other entry draws again.
const openEditors = new Map();

/** Shows all the facts, or the first `limit` of them. */
export async function entryCard(entry, limit) {
  const collection = `${entry.name}/facts`;
  const { items: facts, next } = limit
    ? await list(collection, "facts", { page_size: limit })
    : { items: await listAll(collection, "facts", { page_size: 0 }) };
  const rest = next && h("p", { class: "padded" }, link("All of this entry's facts", entry.name));
  const body = h("div", {}, factList(entry, facts), rest);
  const actions = h(
    "div",
    { class: "actions" },
    button("Edit", edit),
    button(entry.pinned ? "Unpin" : "Pin", () => togglePin(entry)),
    button("Delete", () => deleteEntry(entry), "danger"),
  );

  function edit() {
    actions.hidden = true;
    if (!openEditors.has(entry.name)) openEditors.set(entry.name, editor(entry));
    fill(body, openEditors.get(entry.name)).querySelector("textarea").focus();
  }

  if (openEditors.has(entry.name)) edit();

  const title = h(
    "div",
    { class: "title" },
    h("h2", {}, link(entry.path, entry.name)),
    entry.pinned && badge("Pinned", "warning"),
  );
  const about = [entry.description, entry.session_id && `Only in session ${entry.session_id}`].filter(Boolean);
  const subtitle = h(
    "small",
    {},
    about.map((text) => `${text} · `),
    "Updated ",
    time(entry.update_time),
  );
  return h(
    "section",
    { class: "card", id: entry.name, tabindex: -1 },
    h("header", {}, h("div", {}, title, subtitle), actions),
    body,
  );
}

function editor(entry) {
  const content = h("textarea", { name: "content", rows: 8, dir: "auto" }, entry.content);
  const description = h("input", { name: "description", value: entry.description });
  // A field changes line endings as it loads, so only what the visitor changed is sent.
  const loaded = { content: content.value, description: description.value };

  function close() {
    openEditors.delete(entry.name);
    refresh();
  }

  async function save(values) {
    const changed = Object.keys(loaded).filter((name) => values[name] !== loaded[name]);
    if (changed.length) await update(entry.name, { ...values, etag: entry.etag }, changed);
    close();
  }

  const hint = "One fact a line. A fact that you remove is not distilled from the same words again.";
  const buttons = h("div", { class: "actions" }, button("Cancel", close), submitButton("Save"));
  return h(
    "div",
    { class: "padded" },
    form(save, field("Content", content, hint), field("Description", description), buttons),
  );
}

async function togglePin(entry) {
  await update(entry.name, { pinned: !entry.pinned }, ["pinned"]);
  refresh();
  toast(entry.pinned ? "Pipelines may change this entry again." : "Pipelines will leave this entry as it is.");
}

async function deleteEntry({ name, etag, actor_id: actor }) {
  await remove(name, { etag });
  go(address(rootOf(name), { actor }));
  toast(
    h(
      "span",
      {},
      "The entry was deleted. You can bring it back from ",
      link("the history", `${rootOf(name)}/changes`, { actor }),
      ".",
    ),
  );
}
