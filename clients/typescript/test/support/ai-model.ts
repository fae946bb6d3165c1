import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";

type Reply = string | { tool: string; input: object };

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

/** Gives these replies in turn, streamed or not. */
export function scriptedModel(...replies: Reply[]): MockLanguageModelV3 {
  function next() {
    const reply = replies.shift() ?? "Noted.";
    const part =
      typeof reply === "string"
        ? ({ type: "text", text: reply } as const)
        : ({
            type: "tool-call",
            toolCallId: `call-${replies.length}`,
            toolName: reply.tool,
            input: JSON.stringify(reply.input),
          } as const);
    return { part, finishReason: { unified: part.type === "text" ? "stop" : "tool-calls", raw: "" } as const };
  }
  return new MockLanguageModelV3({
    supportedUrls: { "*/*": [/./] },
    async doGenerate() {
      const { part, finishReason } = next();
      return { content: [part], finishReason, usage, warnings: [] };
    },
    async doStream() {
      const { part, finishReason } = next();
      const parts =
        part.type === "text"
          ? ([
              { type: "text-start", id: "t" },
              { type: "text-delta", id: "t", delta: part.text },
              { type: "text-end", id: "t" },
            ] as const)
          : [part];
      return {
        stream: simulateReadableStream({ chunks: [...parts, { type: "finish", finishReason, usage } as const] }),
      };
    },
  });
}
