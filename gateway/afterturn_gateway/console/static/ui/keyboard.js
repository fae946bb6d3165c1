const LONG_LIST = 10;

/** Makes a long list one stop for Tab. The arrow keys, Home and End move among its links and buttons. */
export function oneTabStop(list) {
  const controls = [...list.querySelectorAll("a, button, summary")];
  if (controls.length <= LONG_LIST) return list;
  let stop = controls.find((control) => control.closest("[aria-current], .arrival")) ?? controls[0];
  for (const control of controls) control.tabIndex = control === stop ? 0 : -1;
  list.classList.add("one-stop");

  list.addEventListener("focusin", ({ target }) => {
    if (!controls.includes(target)) return;
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  list.addEventListener("keydown", (event) => {
    const shown = controls.filter((control) => control.checkVisibility());
    const place = shown.indexOf(stop);
    const next = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: shown.length - 1 }[event.key];
    if (next === undefined || event.target !== stop || event.altKey) return;
    event.preventDefault();
    shown[next]?.focus();
  });
  return list;
}
