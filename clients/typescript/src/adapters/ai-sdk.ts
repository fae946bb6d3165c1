// History, context and memory tools for the Vercel AI SDK.

import {
  jsonSchema,
  type LanguageModelMiddleware,
  type ModelMessage,
  type Tool,
  type UIMessage,
  wrapLanguageModel,
} from "ai";
import type { Client } from "../client.js";
import { Conversation, type ConversationOptions } from "./conversation.js";
import type { MemoryOptions } from "./memory.js";
import { type ToolName, toolsFor } from "./tools.js";
import {
  type ContextOptions,
  type ContextSource,
  latestQuestion,
  type TurnContext,
  turnContext,
} from "./turn-context.js";

export type { ContextOptions, ContextSource, ConversationOptions, MemoryOptions };

type Model = Parameters<typeof wrapLanguageModel>[0]["model"];
type WrappedModel = ReturnType<typeof wrapLanguageModel>;

/** One conversation, created by its first message. For `useChat`, make it a `History<UIMessage>`. */
export class History<Message extends ModelMessage | UIMessage = ModelMessage> {
  readonly #conversation: Conversation<Message>;

  constructor(client: Client, options: ConversationOptions) {
    this.#conversation = new Conversation(client, options);
  }

  /** Oldest first. A UI message that was continued and appended again comes once, as it last stood. */
  async load(): Promise<Message[]> {
    const messages = (await this.#conversation.read()).map(withUrls);
    return [...new Map(messages.map((message) => [("parts" in message && message.id) || message, message])).values()];
  }

  /** Stores all the messages or none. Await it yourself: the SDK swallows errors in callbacks such as `onEnd`. */
  append(messages: readonly Message[]): Promise<void> {
    return this.#conversation.append(messages);
  }

  /** Removes and returns the newest message, if there is one. */
  pop(): Promise<Message | undefined> {
    return this.#conversation.pop().then((message) => message && withUrls(message));
  }

  clear(): Promise<void> {
    return this.#conversation.clear();
  }

  /** The model, given the context before the user's latest message. Nothing else sees it, so it is never stored. */
  withContext(model: Model, options: ContextOptions = {}): WrappedModel {
    return wrapLanguageModel({ model, middleware: middleware(this.#conversation.context(options)) });
  }
}

/** Like `History.withContext`, for an application that keeps its history elsewhere. */
export function withContext(client: Client, model: Model, options: ContextOptions & ContextSource): WrappedModel {
  return wrapLanguageModel({ model, middleware: middleware(turnContext(client, options)) });
}

/** `recall`, `remember` and `forget` on one actor's memory. */
export function memoryTools(client: Client, options: MemoryOptions): Record<ToolName, Tool> {
  const tools = toolsFor(client, options).map(({ name, description, schema, answer }): [ToolName, Tool] => [
    name,
    { description, inputSchema: jsonSchema(schema), execute: answer },
  ]);
  return Object.fromEntries(tools) as Record<ToolName, Tool>;
}

function middleware(context: TurnContext): LanguageModelMiddleware {
  return {
    // Version 6 of the SDK requires this, and version 7 accepts it.
    specificationVersion: "v3",
    async transformParams({ params }) {
      const { index, query } = latestQuestion(params.prompt);
      const text = await context(query, params.prompt.filter(({ role }) => role !== "system").length);
      if (!text) return params;
      return {
        ...params,
        prompt: params.prompt.toSpliced(index, 0, { role: "user", content: [{ type: "text", text }] }),
      };
    },
  };
}

/** JSON made text of a file's `{ type: "url", url }`, where the SDK takes only a URL. */
function withUrls<Message extends ModelMessage | UIMessage>(message: Message): Message {
  type Part = { data?: { type?: string; url?: string | URL }; output?: { type: string; value?: Part[] } };
  const parts = ("content" in message && Array.isArray(message.content) ? message.content : []) as Part[];
  for (const { data } of parts.flatMap((part) => (part.output?.type === "content" && part.output.value) || part)) {
    if (data?.type === "url" && data.url) data.url = new URL(data.url);
  }
  return message;
}
