// `recall`, `remember` and `forget`, written once for both frameworks.

import type { Client } from "../client.js";
import { InvalidArgument } from "../errors.js";
import { DEFAULT_PATH, Memory, type MemoryOptions } from "./memory.js";

export type ToolName = "recall" | "remember" | "forget";

export interface MemoryTool {
  name: ToolName;
  description: string;
  schema: { type: "object"; properties: Record<string, { type: "string"; description: string }>; required: string[] };
  /** Tells the model of its mistakes. Other errors are the application's, and are thrown. */
  answer(input: unknown): Promise<string>;
}

export function toolsFor(client: Client, options: MemoryOptions): MemoryTool[] {
  const memory = new Memory(client, options);
  return [
    define(
      memory,
      "recall",
      "Search what is remembered about the user from earlier conversations. Use it before you answer anything " +
        "that may depend on their preferences, circumstances or work. Returns a dated record, a statement a line.",
      { query: "What you want to know, as a question or a few words." },
    ),
    define(
      memory,
      "remember",
      "Save one lasting fact that the user stated, for later conversations. Never a password, key or card number.",
      {
        fact: "One sentence that makes sense by itself.",
        path: `The entry to add it to, such as /preferences.md. Default: ${DEFAULT_PATH}.`,
      },
    ),
    define(
      memory,
      "forget",
      "Remove one remembered fact, when it is no longer true or the user asks. Call recall first for its wording.",
      { fact: "The fact to remove, in the words that recall returned." },
    ),
  ];
}

/** Every parameter is text, and only the first is required. */
function define(memory: Memory, name: ToolName, description: string, parameters: Record<string, string>): MemoryTool {
  const names = Object.keys(parameters);
  const properties = Object.fromEntries(
    Object.entries(parameters).map(([key, description]) => [key, { type: "string" as const, description }]),
  );
  return {
    name,
    description,
    schema: { type: "object", properties, required: names.slice(0, 1) },
    async answer(input) {
      try {
        const values = names.map((key, index) => argument(input, key, index === 0));
        return await memory[name](...(values as [string]));
      } catch (error) {
        if (error instanceof InvalidArgument) return `Error: ${error.message}`;
        throw error;
      }
    },
  };
}

function argument(input: unknown, key: string, required: boolean): string | undefined {
  const value = (input as Record<string, unknown> | null)?.[key] ?? "";
  if (typeof value === "string" && value.trim()) return value;
  if (value === "" && !required) return undefined;
  throw new InvalidArgument(`\`${key}\` must be text, and not empty`);
}
