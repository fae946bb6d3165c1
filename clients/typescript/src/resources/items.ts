import { InvalidArgument } from "../errors.js";
import { parseItems } from "../exact-json.js";
import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import { randomId } from "../random-id.js";
import type { Body, ListQuery, Schemas } from "../shapes.js";
import type { Appended, Item } from "../types.js";
import { Resource } from "./resource.js";

const ITEMS_IN_A_PAGE = 1000;

type Conditions = Pick<Body<"AppendSessionItems">, "expected_revision" | "request_id">;

/** An item to append, with more than its data. */
export class NewItem {
  constructor(
    readonly data: unknown,
    readonly fields: Pick<Schemas["SessionItem"], "dedupe_key" | "event_time">,
  ) {}
}

export class Items extends Resource {
  /**
   * Stores all the items or none, once. Each is a JSON value, a `RawJson` or a `NewItem`. Bytes are stored as base64.
   * With your own `request_id`, the call is safe to repeat even after a restart.
   */
  async append(store: string, sessionId: string, items: readonly unknown[], params?: Conditions): Promise<Appended> {
    if (!Array.isArray(items)) throw new InvalidArgument("`items` is a list: write [item] to append one");
    const body = {
      ...withRequestId(params),
      items: items.map((item) => (item instanceof NewItem ? { ...item.fields, data: item.data } : { data: item })),
      item_format: "ITEM_FORMAT_IDS_ONLY",
    };
    const path = `${paths.session(store, sessionId)}/items:append`;
    const answer = await this.transport.post<Pick<Appended, "revision">>(path, body, { repeatable: true });
    return { session_items: [], ...answer };
  }

  /** Oldest first by default. */
  list(store: string, sessionId: string, params: Omit<ListQuery<"ListSessionItems">, "item_format"> = {}): Pages<Item> {
    const { order_by = "create_time asc", page_size = ITEMS_IN_A_PAGE } = params;
    const query = { ...params, order_by, page_size };
    return this.transport.list(`${paths.session(store, sessionId)}/items`, "session_items", query, parseItems);
  }

  /** The newest `count` items, oldest first. */
  async last(store: string, sessionId: string, count: number): Promise<Item[]> {
    return (await this.list(store, sessionId, { order_by: "create_time desc", limit: count }).toArray()).reverse();
  }

  /** Removes and returns the newest item, if there is one. */
  async pop(store: string, sessionId: string, params?: Conditions): Promise<Item | undefined> {
    const path = `${paths.session(store, sessionId)}/items:pop`;
    const call = { repeatable: true, parse: parseItems };
    return (await this.transport.post<{ item?: Item }>(path, withRequestId(params), call)).item;
  }

  async clear(store: string, sessionId: string, params?: Body<"ClearSessionItems">): Promise<void> {
    await this.transport.post(`${paths.session(store, sessionId)}/items:clear`, params);
  }
}

function withRequestId(params: Conditions = {}): Conditions {
  return { ...params, request_id: params.request_id || randomId() };
}
