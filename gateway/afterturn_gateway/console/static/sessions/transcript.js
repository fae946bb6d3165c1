// Reads a stretch of a session and grows it in either direction, so that the session's length never matters.

import { list } from "../api.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { itemView } from "./item.js";

const PAGE_ITEMS = 100;
const ITEMS_BEFORE_SOURCE = 20;

async function read(session, direction, query) {
  const request = { page_size: PAGE_ITEMS, order_by: `create_time ${direction}`, ...query };
  const { items, next } = await list(`${session}/transcript`, "transcript_items", request);
  return { items: direction === "desc" ? items.reverse() : items, next };
}

/** Items in order, with page tokens for `earlier` and `later` ones: around `item`, from the start, or at the end. */
export async function readStretch(session, { item, from }) {
  const nothing = { items: [] };
  const isForward = Boolean(item) || from === "start";
  const [before, after] = await Promise.all([
    from === "start" ? nothing : read(session, "desc", item && { start_item_id: item, page_size: ITEMS_BEFORE_SOURCE }),
    isForward ? read(session, "asc", { start_item_id: item }) : nothing,
  ]);
  const items = [...before.items.filter((each) => each.item_id !== item), ...after.items];
  return { items, earlier: before.next, later: after.next, opensAtEnd: !isForward };
}

export function transcript(session, { items, earlier, later, opensAtEnd }, source) {
  const seen = new Set();

  // LangGraph stores the whole list of messages again with every turn.
  function isNew(turn) {
    const key = JSON.stringify(turn);
    const isRepeat = turn.message_id && seen.has(key);
    seen.add(key);
    return !isRepeat || turn === source?.turn;
  }

  /** Neighbouring items that say nothing new are folded together. */
  function views(page) {
    const shown = [];
    for (const item of page) {
      const turns = (item.turns ?? []).filter(isNew);
      const view = itemView(session, item, turns, source);
      if (turns.length || item.unreadable || item === source?.item) shown.push(view);
      else if (Array.isArray(shown.at(-1))) shown.at(-1).push(view);
      else shown.push([view]);
    }
    const fold = (silent) =>
      h(
        "details",
        { class: "silent" },
        h("summary", {}, `${count(silent.length, "item")} of reasoning or bookkeeping`),
        silent,
      );
    return shown.map((each) => (Array.isArray(each) ? fold(each) : each));
  }

  function more(label, direction, pageToken) {
    const control = button(label, async () => {
      const page = await read(session.name, direction, { page_token: pageToken });
      const added = views(page.items);
      pageToken = page.next;
      if (direction === "asc") control.before(...added);
      else keepingInPlace(control.nextElementSibling, () => control.after(...added));
      control.hidden = !pageToken;
    });
    return pageToken && control;
  }

  const shown = views(items);
  if (opensAtEnd && earlier) shown.at(-1).classList.add("arrival");
  return h(
    "div",
    { class: "transcript" },
    more("Show earlier", "desc", earlier),
    shown,
    more("Show later", "asc", later),
  );
}

function keepingInPlace(element, change) {
  const { top } = element.getBoundingClientRect();
  change();
  scrollBy(0, element.getBoundingClientRect().top - top);
}
