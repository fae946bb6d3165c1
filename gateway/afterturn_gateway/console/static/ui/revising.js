// Saves a form over a resource that someone else may have changed since it was read.

import { get } from "../api.js";
import { button } from "./controls.js";
import { lineList } from "./diff.js";
import { h } from "./dom.js";
import { isDraft, valuesIn, watch } from "./drafts.js";
import { note } from "./feedback.js";
import { controlOf, labelOf, tell } from "./form.js";
import { diffLines, mergeLines } from "./line-diff.js";

const differing = (one, other) => Object.keys(one).filter((name) => one[name] !== other[name]);

/**
 * Makes the `save` of a form that edits `resource`. It resolves to false while the form should stay open.
 *
 * `valuesOf(resource)` gives its fields by their controls' names. `write(values, current, changedNames)` saves them
 * with `current.etag` and resolves to the new resource. `done()` is called once nothing is left to save.
 */
export function revising(resource, { valuesOf, write, done }) {
  let current = resource;

  /** As the form would hold them: a control changes the line endings of what it is given. */
  function shownValues(form, version) {
    const given = valuesOf(version);
    const shown = (name) => Object.assign(controlOf(form, name).cloneNode(true), { value: given[name] ?? "" }).value;
    return Object.fromEntries(Object.keys(valuesIn(form)).map((name) => [name, shown(name)]));
  }

  return async function save(values, form) {
    const base = shownValues(form, current);
    const changed = differing(values, base);
    try {
      if (changed.length) current = await write(values, current, changed);
    } catch (error) {
      const latest = error.code === "ABORTED" && (await get(current.name));
      if (!latest || latest.etag === current.etag) throw error;
      current = latest;
      const theirs = shownValues(form, latest);
      // They changed something that the form does not hold, such as a pin.
      if (!differing(theirs, base).length) return save(values, form);
      merge(watch(form, theirs), base, theirs);
      return false;
    }
    if (!isDraft(watch(form, values))) return done();
    tell(form, note("Saved, but not what you have typed since. Save again to keep that too."));
    return false;
  };
}

function merge(form, base, theirs) {
  const mine = valuesIn(form);
  const changed = differing(theirs, base);

  function merged(name) {
    if (mine[name] === base[name]) return theirs[name];
    return controlOf(form, name).matches("textarea") ? mergeLines(base[name], mine[name], theirs[name]) : mine[name];
  }

  function use(valueOf) {
    for (const name of changed) controlOf(form, name).value = valueOf(name);
  }

  function theirChange(name) {
    const control = controlOf(form, name);
    const inWords = (value) => [...(control.options ?? [])].find((option) => option.value === value)?.text ?? value;
    const lines = diffLines(inWords(base[name]), inWords(theirs[name]));
    return h("div", {}, h("small", {}, `Their change to ${labelOf(control).toLowerCase()}`), lineList(lines));
  }

  use(merged);
  const news = "Not saved yet: someone else saved first. The form now holds both your changes. Check it, then save.";
  const choices = [
    button("Use both", () => use(merged)),
    button("Use only mine", () => use((name) => mine[name])),
    button("Use only theirs", () => use((name) => theirs[name])),
  ];
  tell(
    form,
    h("p", { class: "note", role: "alert" }, news),
    changed.map(theirChange),
    h("div", { class: "title" }, choices),
  );
}
