// The form that edits an entry in its card.

import { idOf, post, rootOf, update } from "../api.js";
import { refresh } from "../navigation.js";
import { button, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { kept, watch } from "../ui/drafts.js";
import { field, form } from "../ui/form.js";
import { revising } from "../ui/revising.js";

export function entryEditor(entry) {
  let isDeleted = false;

  function close() {
    kept.delete(entry.name);
    refresh();
  }

  async function write(values, current, changed) {
    const { name, actor_id, path, session_id, pinned, etag } = current;
    const fields = { ...values, content: withLineEndingsOf(current.content ?? "", values.content) };
    try {
      if (!isDeleted) return await update(name, { ...fields, etag }, changed);
      const id = { managed_memory_entry_id: idOf(name) };
      const created = await post(`${rootOf(name)}/entries`, { ...fields, actor_id, path, session_id, pinned }, id);
      isDeleted = false;
      return created;
    } catch (error) {
      if (isDeleted || error.status !== 404) throw error;
      isDeleted = true;
      throw new Error("Not saved: this entry has been deleted, or its actor erased. Save again to create it anew.");
    }
  }

  const hint = "One fact a line. A fact that you remove is not distilled from the same words again.";
  return watch(
    form(
      revising(entry, { valuesOf: (version) => version, write, done: close }),
      field("Content", h("textarea", { name: "content", rows: 8, dir: "auto" }, entry.content), hint),
      field("Description", h("input", { name: "description", value: entry.description })),
      h("div", { class: "actions" }, button("Cancel", close), submitButton("Save")),
    ),
  );
}

/** A text area turns every line ending into LF. Each line gets its own back, and a new one ends like the first. */
function withLineEndingsOf(original, edited) {
  const parts = original.split(/(\r\n?|\n)/);
  const pairs = parts.flatMap((line, index) => (index % 2 ? [] : [{ line, ending: parts[index + 1] }]));
  const endings = Map.groupBy(pairs.reverse(), (pair) => pair.line);
  const lines = edited.split("\n");
  const last = lines.pop();
  return lines.map((line) => line + (endings.get(line)?.pop()?.ending ?? parts[1] ?? "\n")).join("") + last;
}
