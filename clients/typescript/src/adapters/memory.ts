import type { Client } from "../client.js";
import { FailedPrecondition, InvalidArgument, NotFound, SetupError, Unavailable } from "../errors.js";
import { ignoring } from "../refusals.js";
import type { Context, Fact, SearchResult } from "../types.js";

export const DEFAULT_PATH = "/notes.md";
const LONGEST_QUERY = 8192;
const ENTRIES_RECALLED = 5;
const ENTRIES_SEARCHED_TO_FORGET = 100;
const CHARACTERS_SHOWN_OF_AN_ENTRY = 4000;
const NOTHING = "Nothing is remembered.";
const OPENING_MARKUP = /^(?:#+ |`{3,} ?|~{3,} ?|(?:[-*+•]|\d{1,3}[.)])(?: |$))*/;
const FACT_LABEL = /^Fact(?:(?:,| from).*?)?: /;

export interface MemoryOptions {
  actorId: string;
  memoryStore: string;
  /** Lets `recall` find earlier messages too. */
  sessionStore?: string;
}

/** What the tools do. It is bound to one actor, so nothing that a model writes can choose another. */
export class Memory {
  readonly #client: Client;
  readonly #store: string;
  readonly #actor: { actor_id: string };
  readonly #sessionStore: string | undefined;

  constructor(client: Client, { actorId, memoryStore, sessionStore }: MemoryOptions) {
    if (!actorId || !memoryStore) throw new SetupError("the memory tools need an actorId and a memoryStore");
    this.#client = client;
    this.#store = memoryStore;
    this.#actor = { actor_id: actorId };
    this.#sessionStore = sessionStore;
  }

  async recall(query: string): Promise<string> {
    const context = await this.#context(query);
    if (context) return context.text || NOTHING;
    return (await this.#search(query, ENTRIES_RECALLED)).map(excerpt).join("\n\n") || NOTHING;
  }

  async remember(fact: string, place = DEFAULT_PATH): Promise<string> {
    const text = asFact(fact);
    const path = place.replace(/^\/?/, "/");
    if (!text) throw new InvalidArgument("`fact` must hold words");
    for await (const entry of this.#client.entries.list(this.#store, { ...this.#actor, path })) {
      const lines = entry.content?.split("\n") ?? [];
      if (lines.map(wording).includes(wording(text))) return `Already remembered in ${path}.`;
    }
    await this.#client.facts.create(this.#store, { ...this.#actor, text, path, refuse_secrets: true });
    return `Remembered in ${path}.`;
  }

  async forget(fact: string): Promise<string> {
    const results = await this.#search(fact, ENTRIES_SEARCHED_TO_FORGET);
    let doomed = await this.#worded(fact, results);
    // A context shows a fact with a label, on one line, and perhaps shortened or annotated.
    if (doomed.length === 0) doomed = await this.#shownAs(fact);
    for (const { name } of doomed) await this.#client.facts.delete(name).catch(ignoring(NotFound));
    if (doomed.length > 0) return `Forgotten from ${[...new Set(doomed.map(({ path }) => path))].sort().join(", ")}.`;
    // Never the nearest match by itself: that may be a fact that the user wants kept.
    const nearest = results.slice(0, 3).flatMap((result) => (result.fact ? [`\n${result.fact.slice(0, 300)}`] : []));
    const hint = nearest.length > 0 ? ` Nearest:${nearest.join("")}` : "";
    throw new InvalidArgument(`Nothing was forgotten: no fact has that wording.${hint}`);
  }

  /** The facts in these entries that are the text, or a line of it. */
  async #worded(text: string, results: SearchResult[]): Promise<Fact[]> {
    const wordings = [text, ...text.split("\n")].map(wording).filter(Boolean);
    const found: Fact[] = [];
    for (const { managed_memory_entry: entry } of results) {
      const content = oneLine(entry.content ?? "").toLowerCase();
      if (!wordings.some((words) => content.includes(words))) continue;
      const facts = await this.#client.entries.listFacts(entry.name).toArray().catch(ignoring(NotFound));
      found.push(...(facts ?? []).filter((fact) => wordings.includes(wording(fact.text))));
    }
    return found;
  }

  /** The facts that a context shows in these words, with or without their labels, and their copies in other entries. */
  async #shownAs(lines: string): Promise<Fact[]> {
    const texts = lines.split("\n").map((line) => asFact(line).replace(FACT_LABEL, ""));
    const found: Fact[] = [];
    for (const piece of (await this.#context(texts.join("\n")))?.pieces ?? []) {
      if (!piece.fact || !texts.map(wording).includes(wording(piece.text ?? ""))) continue;
      const fact = await this.#client.facts.get(piece.fact).catch(ignoring(NotFound));
      if (fact)
        found.push(fact, ...(await this.#worded(fact.text, await this.#search(fact.text, ENTRIES_SEARCHED_TO_FORGET))));
    }
    return found;
  }

  /** Undefined if the server has no recall role or cannot reach it, or the session store is not searchable. */
  async #context(query: string): Promise<Context | undefined> {
    const params = { ...this.#actor, query, memory_store: this.#store, session_store: this.#sessionStore };
    try {
      return await this.#client.withOptions({ retries: 1 }).context(params);
    } catch (error) {
      if (!(error instanceof FailedPrecondition || error instanceof Unavailable)) throw error;
      console.warn(`afterturn: the memory tools answer from entries alone: ${error.message}`);
      return undefined;
    }
  }

  #search(text: string, limit: number): Promise<SearchResult[]> {
    const query = [...text].slice(0, LONGEST_QUERY).join("");
    return this.#client.entries.search(this.#store, { ...this.#actor, query, limit });
  }
}

/** The entry's content, or the fact that matched if that is too much for a prompt. */
function excerpt({ managed_memory_entry: entry, fact = "" }: SearchResult): string {
  const content = entry.content || entry.description || "";
  if (content.length <= CHARACTERS_SHOWN_OF_AN_ENTRY) return `${entry.path}\n${content}`;
  return `${entry.path}\n[part of a longer entry]\n${(fact || content).slice(0, CHARACTERS_SHOWN_OF_AN_ENTRY)}`;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function asFact(text: string): string {
  return oneLine(text).replace(OPENING_MARKUP, "");
}

/** What two spellings of one fact share. */
function wording(fact: string): string {
  return asFact(fact)
    .toLowerCase()
    .replace(/[.。]$/, "");
}
