import { AlreadyExists, PermissionDenied } from "./errors.js";
import { memoryStore as memoryStoreName } from "./paths.js";
import { ignoring } from "./refusals.js";
import { ActorTokens } from "./resources/actor-tokens.js";
import { Changes } from "./resources/changes.js";
import { Entries } from "./resources/entries.js";
import { Facts } from "./resources/facts.js";
import { Grants } from "./resources/grants.js";
import { Items } from "./resources/items.js";
import { MemoryStores } from "./resources/memory-stores.js";
import { Pipelines } from "./resources/pipelines.js";
import { Principals } from "./resources/principals.js";
import { Runs } from "./resources/runs.js";
import { SessionStores } from "./resources/session-stores.js";
import { Sessions } from "./resources/sessions.js";
import { type ClientOptions, type Settings, settingsFrom } from "./settings.js";
import type { Body } from "./shapes.js";
import { Transport } from "./transport.js";
import type { Context, Erasure, Pipeline } from "./types.js";

/**
 * Calls an Afterturn server. Stores and pipelines are given by id or resource name, sessions by store and id, and
 * everything else by the `name` that the server returned.
 */
export class Client {
  readonly sessionStores: SessionStores;
  readonly sessions: Sessions;
  readonly items: Items;
  readonly memoryStores: MemoryStores;
  readonly entries: Entries;
  readonly facts: Facts;
  readonly changes: Changes;
  readonly pipelines: Pipelines;
  readonly runs: Runs;
  readonly actorTokens: ActorTokens;
  readonly principals: Principals;
  readonly grants: Grants;
  readonly #settings: Settings;
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    this.#settings = settingsFrom(options);
    this.#transport = new Transport(this.#settings);
    this.sessionStores = new SessionStores(this.#transport);
    this.sessions = new Sessions(this.#transport);
    this.items = new Items(this.#transport);
    this.memoryStores = new MemoryStores(this.#transport);
    this.entries = new Entries(this.#transport);
    this.facts = new Facts(this.#transport);
    this.changes = new Changes(this.#transport);
    this.pipelines = new Pipelines(this.#transport);
    this.runs = new Runs(this.#transport);
    this.actorTokens = new ActorTokens(this.#transport);
    this.principals = new Principals(this.#transport);
    this.grants = new Grants(this.#transport);
  }

  /** A client that differs in these options, such as a `signal` for one call. */
  withOptions(options: ClientOptions): Client {
    // An undefined token would fall back on the environment's, which may be allowed more.
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    return new Client({ ...this.#settings, ...Object.fromEntries(given) });
  }

  /**
   * Creates what is missing of a searchable session store, a memory store and an ALWAYS_ON pipeline between them.
   *
   * Safe at every start, from any number of processes. What exists keeps its settings, except that the session store
   * is made searchable.
   */
  async setUp(sessionStore: string, memoryStore: string): Promise<Pipeline> {
    const sessions =
      (await this.sessionStores.create(sessionStore, { searchable: true }).catch(ignoring(AlreadyExists))) ??
      (await this.sessionStores.get(sessionStore));
    if (!sessions.searchable) await this.sessionStores.update(sessionStore, { searchable: true });
    await this.memoryStores.create(memoryStore).catch(ignoring(AlreadyExists));
    const pair = { session_store: sessions.name, memory_store: memoryStoreName(memoryStore) };
    const pipeline =
      (await this.pipelines
        .create({ ...pair, dreamer_policy: { trigger: "ALWAYS_ON" } })
        .catch(ignoring(AlreadyExists))) ??
      // Any before the last belong to deleted stores of the same ids.
      (await this.pipelines.list().toArray()).findLast(
        (each) => each.session_store === pair.session_store && each.memory_store === pair.memory_store,
      );
    if (pipeline) return pipeline;
    throw new PermissionDenied(
      `The pipeline from ${pair.session_store} to ${pair.memory_store} exists, but only its creator or an admin may use it.`,
    );
  }

  /** The facts and earlier messages that bear on `query`, usually the user's latest message, ready for a prompt. */
  async context(params: Body<"BuildContext">): Promise<Context> {
    const answer = await this.#transport.post<Partial<Context>>("context:build", params, { repeatable: true });
    return { text: "", pieces: [], pending_items: 0, ...answer };
  }

  /** Removes the actor for good from every store that the caller may write. */
  async eraseActor(params: Body<"EraseActor">): Promise<Erasure> {
    const answer = await this.#transport.post<Partial<Erasure>>("actors:erase", params);
    return { erased_stores: [], unreached_stores: [], ...answer };
  }
}
