import { ApiError, DeadlineExceeded, InvalidArgument, ResourceExhausted, Unavailable } from "./errors.js";
import { stringify } from "./exact-json.js";
import { Pages, type Paging } from "./pages.js";
import { withQuery } from "./paths.js";
import { refusal } from "./refusals.js";
import type { Settings } from "./settings.js";
import { sleep } from "./sleep.js";

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 30_000;
// Node.js says so when the request was never sent. Browsers do not tell.
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

interface Call {
  query?: object;
  /** The request does no harm if it arrives twice. */
  repeatable?: boolean;
  parse?: (answer: string) => unknown;
}

type Failure = { error: ApiError; retryAfterMs?: number };

/** Sends requests, repeats them when that is safe, and turns refusals into errors. */
export class Transport {
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get<T>(path: string, query?: object, parse?: Call["parse"]): Promise<T> {
    return this.#call("GET", path, undefined, { query, parse, repeatable: true });
  }

  post<T>(path: string, body: object = {}, call: Call = {}): Promise<T> {
    return this.#call("POST", path, body, call);
  }

  async delete(path: string, query?: object): Promise<void> {
    await this.#call("DELETE", path, undefined, { query });
  }

  /** Changes the fields in `mask`: by default, those that are given. */
  async update<T>(path: string, changes: object, mask = givenKeys(changes)): Promise<T> {
    const update_mask = mask.filter((field) => field !== "etag").join();
    if (!update_mask) throw new InvalidArgument("nothing to update: give at least one field");
    return this.#call("PATCH", path, changes, { query: { update_mask } });
  }

  /** The elements that the answers hold under `key`. */
  list<T>(path: string, key: string, { limit, page_size, ...query }: Paging = {}, parse?: Call["parse"]): Pages<T> {
    const fetchPage = async (size: number, page_token?: string) => {
      const page = await this.get<Record<string, unknown>>(path, { ...query, page_size: size, page_token }, parse);
      return { elements: (page[key] ?? []) as T[], nextToken: page.next_page_token as string | undefined };
    };
    return new Pages(fetchPage, { limit, page_size });
  }

  pause(milliseconds: number): Promise<void> {
    return sleep(milliseconds, this.#settings.signal);
  }

  async #call<T>(method: string, path: string, body: object | undefined, call: Call): Promise<T> {
    const answer = await this.#send(method, withQuery(path, call.query), body && stringify(body), call.repeatable);
    try {
      return (call.parse ?? JSON.parse)(answer);
    } catch (cause) {
      throw new ApiError(`${this.#settings.url} did not answer as Afterturn would`, { cause });
    }
  }

  async #send(method: string, target: string, body: string | undefined, repeatable = false): Promise<string> {
    let unanswered: DeadlineExceeded | undefined;
    for (let attempt = 0; ; attempt++) {
      const outcome = await this.#attempt(method, target, body);
      if (typeof outcome === "string") return outcome;
      const { error, retryAfterMs = 0 } = outcome;
      if (repeatable && error instanceof DeadlineExceeded) unanswered = error;
      else if (!(error instanceof Unavailable || error instanceof ResourceExhausted)) throw error;
      // Once an attempt went unanswered, the caller must not be told that nothing happened.
      if (attempt >= this.#settings.retries) throw unanswered ?? error;
      const pause = Math.max(FIRST_PAUSE_MS * 2 ** attempt, retryAfterMs) * (1 + Math.random() / 2);
      await this.pause(Math.min(pause, LONGEST_PAUSE_MS));
    }
  }

  async #attempt(method: string, target: string, body: string | undefined): Promise<string | Failure> {
    const { url, token, timeoutMs, signal, fetch = globalThis.fetch } = this.#settings;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(`${url}/api/2.0/agents/${target}`, {
        method,
        body,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      const answer = await response.text();
      if (response.status === 200) return answer;
      return { error: refusal(url, response.status, answer), retryAfterMs: retryAfterMs(response) };
    } catch (cause) {
      signal?.throwIfAborted();
      if (timeout.aborted) return { error: new DeadlineExceeded(`no answer from ${url} within ${timeoutMs} ms`) };
      return { error: connectionError(url, cause as Error) };
    }
  }
}

export function givenKeys(fields: object): string[] {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [key]));
}

function retryAfterMs(response: Response): number {
  const asked = response.headers.get("retry-after") ?? "";
  return (/^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now()) || 0;
}

function connectionError(url: string, cause: Error): ApiError {
  const { code = "", message } = (cause.cause ?? cause) as Error & { code?: string };
  return NEVER_CONNECTED.test(code)
    ? new Unavailable(`cannot reach ${url}: ${code}`, { cause })
    : new DeadlineExceeded(`no answer from ${url}: ${message}`, { cause });
}
