// Fetches the context for a framework's hook. A turn is worth more than its context, so no failure stops it.

import type { Client } from "../client.js";
import { DeadlineExceeded, SetupError } from "../errors.js";

export interface ContextOptions {
  /** Where facts come from. */
  memoryStore?: string;
  /** The room for the context. By default, 2,000. */
  maxTokens?: number;
  /** More actors, such as a team, whose facts compete for the same room. */
  sharedActorIds?: string[];
  /** How long a turn waits for its context. By default, 3 seconds. */
  timeoutMs?: number;
  /** Told why a turn goes on without its context. By default, `console.warn`. */
  onError?: (error: Error) => void;
}

export interface ContextSource {
  actorId: string;
  /** Where earlier messages come from. It must be searchable. */
  sessionStore?: string;
  /** The conversation under way, of which what the model already sees is left out. */
  sessionId?: string;
}

/** The text is empty if nothing is known or no answer comes. */
export type TurnContext = (query: string, visibleItems: number) => Promise<string>;

export function turnContext(client: Client, options: ContextOptions & ContextSource): TurnContext {
  const { actorId, memoryStore, sessionStore, sessionId, timeoutMs = 3000, onError = warn } = options;
  if (!actorId) throw new SetupError("a context needs an actorId");
  if (!memoryStore && !sessionStore) throw new SetupError("a context needs a memoryStore, a sessionStore or both");
  return async (query, visibleItems) => {
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      // One retry is enough to replace a connection that has gone stale.
      const context = await client.withOptions({ signal, retries: 1 }).context({
        query: query.replace(/[\0\p{Surrogate}]/gu, " "),
        actor_id: actorId,
        memory_store: memoryStore,
        session_store: sessionStore,
        max_tokens: options.maxTokens,
        shared_actor_ids: options.sharedActorIds,
        ...(sessionStore && sessionId && { session_id: sessionId, visible_items: visibleItems }),
      });
      return context.text;
    } catch (error) {
      onError(signal.aborted ? new DeadlineExceeded(`no answer within ${timeoutMs} ms`) : (error as Error));
      return "";
    }
  };
}

/** Where the user's latest message is, and its words. Without one: the end, and no words. */
export function latestQuestion(messages: readonly object[]): { index: number; query: string } {
  type Message = { role?: string; content?: string | { text?: string }[] };
  const index = messages.findLastIndex((message: Message) => message.role === "user");
  if (index === -1) return { index: messages.length, query: "" };
  const { content = "" }: Message = messages[index] ?? {};
  return { index, query: typeof content === "string" ? content : content.map((part) => part.text ?? "").join(" ") };
}

function warn(error: Error): void {
  console.warn(`afterturn: this turn goes on without its context: ${error.message}`);
}
