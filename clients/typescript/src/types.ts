// What the calls return. Times are RFC 3339 text, and 64-bit integers are text too.

import type { Always, Schemas } from "./shapes.js";

type Stored = "name" | "create_time" | "update_time";

export type SessionStore = Always<Schemas["ManagedSessionStore"], Stored | "session_store_id">;
export type Session = Always<
  Schemas["Session"],
  Stored | "session_id" | "revision" | "item_count" | "last_activity_time"
>;
export type SessionActor = Always<Schemas["SessionActor"], "actor_id" | "session_count" | "item_count">;
export type ItemHeader = Always<Omit<Schemas["SessionItem"], "data">, "item_id" | "create_time">;
export interface Item extends ItemHeader {
  /** An integer that a number cannot hold is a bigint. */
  data: unknown;
  /** The exact JSON text of `data`, which also keeps `1.0` and the order of numeric keys. */
  raw: string;
}
export type Appended = Always<Schemas["AppendSessionItemsResponse"], "revision"> & { session_items: ItemHeader[] };
export type TranscriptItem = Always<Schemas["TranscriptItem"], "item_id" | "create_time">;
export type Extraction = Schemas["ExtractMemoriesResponse"];

export type MemoryStore = Always<Schemas["ManagedMemoryStore"], Stored | "display_name">;
export type MemoryActor = Always<Schemas["MemoryActor"], "actor_id" | "entry_count">;
export type Entry = Always<Schemas["ManagedMemoryEntry"], "name">;
export type SearchResult = Omit<Always<Schemas["SearchEntriesResponse.Result"], "score">, "managed_memory_entry"> & {
  managed_memory_entry: Entry;
};
export type Fact = Always<Schemas["MemoryFact"], "name" | "actor_id" | "path" | "state" | "stated_time" | "etag">;
export type ImportedFacts = Always<Schemas["ImportFactsResponse"], "facts_imported">;
export type Change = Always<Schemas["MemoryChange"], "name" | "actor_id" | "create_time">;
export type Proposal = Always<Schemas["ListProposalsResponse.Proposal"], "run">;

export type Context = Required<Schemas["BuildContextResponse"]>;
export type FoundMessages = Required<Schemas["SearchItemsResponse"]>;

export type Pipeline = Always<Schemas["Pipeline"], Stored | "display_name" | "dreamer_policy" | "etag">;
export type Run = Always<Schemas["PipelineRun"], "name" | "state" | "create_time" | "stats">;
export type ActorResult = Always<Schemas["ActorResult"], "actor_id" | "state">;

export type Principal = Schemas["Principal"];
export type Token = Always<Schemas["Token"], "name">;
/** The only time that the token itself is shown. */
export type NewToken = Always<Token, "token">;
export type Grant = Required<Schemas["StorePermission"]>;
export type Erasure = Required<Schemas["EraseActorResponse"]>;
