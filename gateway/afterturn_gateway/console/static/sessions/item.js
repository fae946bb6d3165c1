// One item of a session: what it says, its JSON, and a fork from it.

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { errorNote } from "../ui/feedback.js";
import { time } from "../ui/format.js";
import { longText } from "../ui/long-text.js";
import { readItemJson } from "./raw-json.js";
import { turnView } from "./turn.js";

/** Takes a row of `arrange`. Without `fork`, none is offered. */
export function itemView(session, { item, turns }, source, fork) {
  const raw = h("div", { class: "raw", hidden: true });

  async function toggleRaw() {
    raw.hidden = !raw.hidden;
    rawButton.ariaExpanded = !raw.hidden;
    if (raw.hidden) return;
    const reading = readItemJson(session, item.item_id);
    fill(
      raw,
      await reading.then(
        (json) => longText("pre", json),
        (error) => errorNote(error.message),
      ),
    );
  }

  const rawButton = button("Raw JSON", toggleRaw, "quiet");
  rawButton.ariaExpanded = false;
  if (item.unreadable) toggleRaw();
  const forkButton = fork && button("Fork", () => fork(item), "quiet");
  const view = h(
    "article",
    { class: "item", id: `item-${item.item_id}`, tabindex: -1 },
    turns.map((turn) => turnView(turn, turn.isCited ? source.quote : "")),
    item.unreadable && h("small", {}, "In no known format, so pipelines skip it."),
    raw,
    h("footer", {}, time(item.event_time ?? item.create_time), rawButton, forkButton),
  );
  view.classList.toggle("from-user", turns.at(-1)?.role === "USER");
  if (item === source?.item) view.classList.add("arrival", "cited");
  return view;
}
