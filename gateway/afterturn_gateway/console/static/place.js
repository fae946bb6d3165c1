// Where the visitor is in a page: kept for each step of the tab's history, so that Back returns there.

const main = document.getElementById("main");
const all = (selector) => [...main.querySelectorAll(selector)];
const linksTo = (href) => all("a").filter((link) => link.href === href);

history.scrollRestoration = "manual";

/** The key of the current step of history. */
export function stepKey() {
  if (!history.state) history.replaceState({ key: `afterturn.place.${Math.random()}` }, "");
  return history.state.key;
}

export const keptPlace = (key) => JSON.parse(sessionStorage.getItem(key));

export function keepPlace(key, notes) {
  const focused = main.contains(document.activeElement) ? document.activeElement : main;
  const { top } = focused.getBoundingClientRect();
  const place = {
    notes,
    scroll: scrollY,
    link: focused.href && { href: focused.href, index: linksTo(focused.href).indexOf(focused), top },
    card: focused.closest("[id][tabindex]").id,
    unfolded: all("details").map((details) => details.open),
    trees: all(".tree").map((tree) => tree.scrollTop),
  };
  sessionStorage.setItem(key, JSON.stringify(place));
}

export function returnTo({ scroll, link, card, unfolded, trees }) {
  const folds = all("details");
  if (folds.length === unfolded.length) folds.forEach((details, index) => (details.open = unfolded[index]));
  all(".tree").forEach((tree, index) => (tree.scrollTop = trees[index]));
  scrollTo(0, scroll);
  const followed = link && linksTo(link.href)[link.index];
  // What is above the link may have grown or shrunk.
  if (followed) scrollBy(0, followed.getBoundingClientRect().top - link.top);
  (followed || document.getElementById(card))?.focus({ preventScroll: true });
}

/** Goes to the element of class `arrival`, and to the highlight in it if there is one. Otherwise to the top. */
export function arrive() {
  main.querySelector(".tree [aria-current]")?.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
  const target = main.querySelector(".arrival");
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  const shown = target.querySelector("mark") ?? target;
  shown.scrollIntoView({ block: shown.offsetHeight > innerHeight ? "start" : "center" });
}
