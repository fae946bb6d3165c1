// Sessions, context and memory tools for OpenAI's Agents SDK.

import {
  type AgentInputItem,
  type Session as AgentSession,
  type CallModelInputFilter,
  type Tool,
  tool,
} from "@openai/agents";
import type { Client } from "../client.js";
import { Conversation, type ConversationOptions } from "./conversation.js";
import type { MemoryOptions } from "./memory.js";
import { toolsFor } from "./tools.js";
import { type ContextOptions, latestQuestion } from "./turn-context.js";

export type { ContextOptions, ConversationOptions, MemoryOptions };

/** One conversation, created by its first item. */
export class Session implements AgentSession {
  readonly #id: string;
  readonly #conversation: Conversation<AgentInputItem>;

  constructor(client: Client, options: ConversationOptions) {
    this.#id = options.sessionId;
    this.#conversation = new Conversation(client, options);
  }

  async getSessionId(): Promise<string> {
    return this.#id;
  }

  getItems(limit?: number): Promise<AgentInputItem[]> {
    return limit === undefined ? this.#conversation.read() : this.#conversation.last(limit);
  }

  addItems(items: AgentInputItem[]): Promise<void> {
    return this.#conversation.append(withoutContext(items));
  }

  popItem(): Promise<AgentInputItem | undefined> {
    return this.#conversation.pop();
  }

  clearSession(): Promise<void> {
    return this.#conversation.clear();
  }

  /** The runner replays from the last compaction on, so what came before can stay for search and pipelines. */
  replaceHistoryWithCompaction(items: AgentInputItem[]): Promise<void> {
    return this.addItems(items);
  }

  prepareHistoryItemsForPersistenceComparison(items: AgentInputItem[]): AgentInputItem[] {
    return withoutContext(items);
  }

  /**
   * A `callModelInputFilter` that puts the context before the user's latest message. Use it only in runs with this
   * session: the runner asks the session to store whatever a filter adds, and only this one leaves the context out.
   */
  contextFilter(options: ContextOptions = {}): CallModelInputFilter {
    const context = this.#conversation.context(options);
    return async ({ modelData }) => {
      const { index, query } = latestQuestion(modelData.input);
      const content = await context(query, modelData.input.length);
      const item = { type: "message", role: "user", content, afterturn: "context" } as const;
      return content ? { ...modelData, input: modelData.input.toSpliced(index, 0, item) } : modelData;
    };
  }
}

/** `recall`, `remember` and `forget` on one actor's memory. */
export function memoryTools(client: Client, options: MemoryOptions): Tool[] {
  return toolsFor(client, options).map(({ name, description, schema, answer }) =>
    tool({
      name,
      description,
      parameters: { ...schema, additionalProperties: true as const },
      strict: false,
      execute: answer,
    }),
  );
}

function withoutContext(items: AgentInputItem[]): AgentInputItem[] {
  return items.filter((item) => !("afterturn" in item));
}
