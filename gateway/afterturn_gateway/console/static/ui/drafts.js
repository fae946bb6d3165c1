// Knows which forms hold unsaved typing, so that nothing drops it without asking.

const savedValues = new WeakMap();

export const valuesIn = (form) => Object.fromEntries(new FormData(form));

/** From now on the form is a draft whenever it differs from these values. */
export function watch(form, saved = valuesIn(form)) {
  savedValues.set(form, saved);
  return form;
}

export function isDraft(form) {
  const saved = savedValues.get(form);
  return Boolean(saved) && Object.entries(valuesIn(form)).some(([name, value]) => value !== saved[name]);
}

/** Forms in the page, by a key of the caller's. They outlast a refresh, and signing in again as the same principal. */
export const kept = new Map();

// A dialog that is being saved may lead on to another page, and comes back by itself if that fails.
const isAtRisk = (form) => isDraft(form) && !form.matches("dialog [aria-busy]");

const hasDrafts = () => [...document.forms, ...kept.values()].some(isAtRisk);

export const confirmDiscard = () => confirm("Discard the changes that you have not saved?");

/** Asks first if there is a draft. On a yes the drafts are gone. */
export function mayLeave() {
  if (hasDrafts() && !confirmDiscard()) return false;
  dropDrafts();
  return true;
}

export function dropDrafts() {
  for (const form of document.forms) savedValues.delete(form);
  kept.clear();
}

addEventListener("beforeunload", (event) => {
  if (hasDrafts() || document.querySelector("form[aria-busy]")) event.preventDefault();
});
