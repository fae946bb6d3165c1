// Reads a stretch of a session and grows it in either direction, so that the session's length never matters.

import { list } from "../api.js";

const PAGE_ITEMS = 100;
const ITEMS_BEFORE_SOURCE = 20;
const ORDERS = { earlier: "create_time desc", later: "create_time asc" };

async function read(session, side, query) {
  const request = { page_size: PAGE_ITEMS, order_by: ORDERS[side], show_details: true, ...query };
  const { items, next } = await list(`${session}/transcript`, "transcript_items", request);
  return { items: side === "earlier" ? items.reverse() : items, next };
}

/**
 * `items` in order: around `item`, from the start, or at the end. `earlier` and `later` are set while more lie on that
 * side, and `grow(side)` reads them. The page's `notes` count those reads, so that Back finds the same items.
 */
export async function readStretch(session, { item, from }, notes) {
  const nothing = { items: [] };
  const isForward = Boolean(item) || from === "start";
  const around = item && { start_item_id: item, page_size: ITEMS_BEFORE_SOURCE };
  const [before, after] = await Promise.all([
    from === "start" ? nothing : read(session, "earlier", around),
    isForward ? read(session, "later", { start_item_id: item }) : nothing,
  ]);
  const items = [...before.items.filter((each) => each.item_id !== item), ...after.items];
  const stretch = { items, earlier: before.next, later: after.next, opensAtEnd: !isForward, grow };

  async function grow(side) {
    const page = await read(session, side, { page_token: stretch[side] });
    items.splice(side === "earlier" ? 0 : items.length, 0, ...page.items);
    stretch[side] = page.next;
    notes[side]++;
  }

  for (const side of Object.keys(ORDERS)) {
    const earlierReads = notes[side];
    notes[side] = 0;
    while (notes[side] < earlierReads && stretch[side]) await grow(side);
  }
  return stretch;
}

/** The id of the last item for a fork at `item`. LangGraph resumes from a checkpoint, which follows its messages. */
export async function forkPoint(session, stretch, item) {
  if (!item.turns?.length || !stretch.items.some((each) => each.checkpoint)) return item.item_id;
  let page = {};
  do {
    page = await read(session, "later", { start_item_id: item.item_id, page_token: page.next });
    const checkpoint = page.items.find((each) => each.checkpoint);
    if (checkpoint) return checkpoint.item_id;
  } while (page.next);
  return item.item_id;
}
