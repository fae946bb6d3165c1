import type { Client } from "../client.js";
import { AlreadyExists, FailedPrecondition, NotFound, SetupError } from "../errors.js";
import { ignoring } from "../refusals.js";
import type { Item } from "../types.js";
import { type ContextOptions, type TurnContext, turnContext } from "./turn-context.js";

// Fetched beyond the limit, so that one request usually reaches the start of the turn.
const SPARE_ITEMS = 20;

export interface ConversationOptions {
  sessionStore: string;
  sessionId: string;
  /** Whose conversation it is. A session that belongs to another actor is refused. */
  actorId: string;
  /** Gives the model only the last turns: as few whole ones as hold this many items. By default, all. */
  limit?: number;
  /** Set when the first item creates the session. */
  metadata?: Record<string, string>;
  /** The speaker's, as an IANA name. It decides which day "yesterday" was. Set like `metadata`. */
  timeZone?: string;
}

/** One session as the adapters need it: empty while it is missing, created by its first item, and one actor's. */
export class Conversation<T extends object> {
  readonly #client: Client;
  readonly #options: ConversationOptions;
  readonly #address: [store: string, sessionId: string];
  #actorChecked = false;
  /** How many of the session's last items the agent was given, or has added since. */
  #seen = Infinity;

  constructor(client: Client, options: ConversationOptions) {
    if (!options.actorId) throw new SetupError("a conversation needs an actorId");
    if (options.limit !== undefined && !(Number.isInteger(options.limit) && options.limit > 0)) {
      throw new SetupError("limit must be a whole number above 0");
    }
    this.#client = client;
    this.#options = options;
    this.#address = [options.sessionStore, options.sessionId];
  }

  async read(): Promise<T[]> {
    const { limit } = this.#options;
    const items = await this.#ifExists(() =>
      limit ? this.#lastTurns(limit) : this.#client.items.list(...this.#address).toArray(),
    );
    this.#seen = items?.length ?? 0;
    return items?.map(plainValue<T>) ?? [];
  }

  async last(count: number): Promise<T[]> {
    return (await this.#ifExists(() => this.#client.items.last(...this.#address, count)))?.map(plainValue<T>) ?? [];
  }

  async append(items: readonly T[]): Promise<void> {
    if (items.length === 0) return;
    const append = () => this.#client.items.append(...this.#address, items);
    if (!(await this.#ifExists(append))) {
      await this.#create();
      await append();
    }
    this.#seen += items.length;
  }

  async pop(): Promise<T | undefined> {
    const item = await this.#ifExists(() => this.#client.items.pop(...this.#address));
    this.#seen = Math.max(this.#seen - 1, 0);
    return item && plainValue<T>(item);
  }

  async clear(): Promise<void> {
    await this.#ifExists(() => this.#client.items.clear(...this.#address));
    this.#seen = 0;
  }

  /** Leaves out of the context what the model sees of this conversation. */
  context(options: ContextOptions): TurnContext {
    const { actorId, sessionStore, sessionId } = this.#options;
    const context = turnContext(this.#client, { ...options, actorId, sessionStore, sessionId });
    // A prompt also holds the turn under way, which may not be stored yet.
    return (query, promptItems) => context(query, Math.min(promptItems, this.#seen));
  }

  /** A model refuses a tool's result without its call, so the history must begin where a turn does. */
  async #lastTurns(limit: number): Promise<Item[]> {
    const items: Item[] = [];
    const newestFirst = { order_by: "create_time desc", page_size: limit + SPARE_ITEMS };
    for await (const item of this.#client.items.list(...this.#address, newestFirst)) {
      if (items.push(item) >= limit && (item.data as { role?: unknown } | null)?.role === "user") break;
    }
    return items.reverse();
  }

  async #ifExists<Result>(call: () => Promise<Result>): Promise<Result | undefined> {
    return this.#checkActor().then(call).catch(ignoring(NotFound));
  }

  async #create(): Promise<void> {
    const { sessionStore, sessionId, actorId, metadata, timeZone } = this.#options;
    const session = { session_id: sessionId, actor_id: actorId, metadata, time_zone: timeZone };
    const created = await this.#client.sessions.create(sessionStore, session).catch(ignoring(AlreadyExists));
    this.#actorChecked = created !== undefined;
    await this.#checkActor();
  }

  /** A reused session id would otherwise put one person's words into another's memory. */
  async #checkActor(): Promise<void> {
    if (this.#actorChecked) return;
    const session = await this.#client.sessions.get(...this.#address);
    if (session.actor_id !== this.#options.actorId) {
      throw new FailedPrecondition(`${session.name} belongs to another actor; use another session id`);
    }
    this.#actorChecked = true;
  }
}

/** Without bigints, which a framework could not send to its model. */
function plainValue<T>(item: Item): T {
  return JSON.parse(item.raw);
}
