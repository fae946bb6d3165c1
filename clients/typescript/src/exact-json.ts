// JSON that keeps every value as it is. `JSON.parse` rounds large integers, and objects reorder numeric keys.

import { InvalidArgument } from "./errors.js";
import { randomId } from "./random-id.js";

/** JSON text that is sent as it stands. */
export class RawJson {
  readonly text: string;

  constructor(text: string) {
    try {
      JSON.parse(text);
    } catch (cause) {
      throw new InvalidArgument("the text of a RawJson must be one JSON value", { cause });
    }
    // UTF-8 cannot carry half of a surrogate pair, but an escape can.
    this.text = text.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
  }
}

/** Like `JSON.stringify`, but writes a bigint and a RawJson exactly, bytes as base64, and refuses what would be lost. */
export function stringify(value: object): string {
  const mark = randomId();
  const texts: string[] = [];
  const standIn = (text: string) => `${mark}${texts.push(text) - 1}`;

  function replacer(this: Record<string, unknown>, key: string, converted: unknown): unknown {
    const given = this[key];
    if (typeof given === "bigint") return standIn(String(given));
    if (given instanceof RawJson) return standIn(given.text);
    if (given instanceof Uint8Array || given instanceof ArrayBuffer) return base64(new Uint8Array(given));
    if (typeof converted === "number" && !Number.isFinite(converted)) throw new TypeError(`it holds ${converted}`);
    if (converted instanceof Map || converted instanceof Set) throw new TypeError("it holds a Map or a Set");
    return converted;
  }

  try {
    const marks = new RegExp(`"${mark}(\\d+)"`, "g");
    return JSON.stringify(value, replacer).replace(marks, (_, index) => texts[index] as string);
  } catch (cause) {
    throw new InvalidArgument(`the request is not JSON: ${(cause as Error).message}`, { cause });
  }
}

/** Like `JSON.parse`, but an integer that a number cannot hold becomes a bigint. */
export function parse(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const mark = randomId();
  let marked = "";
  let copied = 0;
  for (const [token, start] of tokens(text)) {
    if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      marked += `${text.slice(copied, start)}"${mark}${token}"`;
      copied = start + token.length;
    }
  }
  return JSON.parse(marked + text.slice(copied), (_, value) =>
    typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}

/** Parses an answer that holds items. Each gets its data's exact text as `raw`. */
export function parseItems(answer: string): unknown {
  let envelope = "";
  let copied = 0;
  let previous = "";
  const rest = tokens(answer);
  for (const [token, start] of rest) {
    if (token === ":" && previous === '"data"') {
      const end = endOfValue(rest);
      envelope += `${answer.slice(copied, start)}:null,"raw":${JSON.stringify(answer.slice(start + 1, end).trim())}`;
      copied = end;
    }
    previous = token;
  }
  return JSON.parse(envelope + answer.slice(copied), (_, value) =>
    typeof value?.raw === "string" ? { ...value, data: parse(value.raw) } : value,
  );
}

type Token = [text: string, start: number];

/** Takes one value's tokens. */
function endOfValue(rest: Iterator<Token>): number {
  let depth = 0;
  for (let next = rest.next(); !next.done; next = rest.next()) {
    const [token, start] = next.value;
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (depth === 0) return start + token.length;
  }
  throw new SyntaxError("the JSON ends early");
}

function* tokens(text: string): Generator<Token> {
  const next = /[{}[\]:"]|[^{}[\]:",\s]+/g;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (found[0] === '"') next.lastIndex = endOfString(text, found.index);
    yield [text.slice(found.index, next.lastIndex), found.index];
  }
}

/** Not a pattern, which would run out of stack on megabytes of escapes. */
function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  throw new SyntaxError("a string in the JSON does not end");
}

function base64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
