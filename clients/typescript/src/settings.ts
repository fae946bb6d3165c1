import { SetupError } from "./errors.js";

export interface ClientOptions {
  /** The gateway, such as `http://127.0.0.1:8080`. By default, `AFTERTURN_URL`. */
  url?: string;
  /** By default, `AFTERTURN_TOKEN`. Give a browser only an actor token. */
  token?: string;
  /** For each attempt. By default, two minutes. */
  timeoutMs?: number;
  /** Further attempts, where one is safe. By default, 4. */
  retries?: number;
  /** Ends every call and wait, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Takes the place of the global one, as for a proxy. */
  fetch?: typeof fetch;
}

export type Settings = ClientOptions & Required<Pick<ClientOptions, "url" | "token" | "timeoutMs" | "retries">>;

export function settingsFrom(options: ClientOptions): Settings {
  const url = serverAddress(setting(options.url, "url", "AFTERTURN_URL"));
  const token = setting(options.token, "token", "AFTERTURN_TOKEN");
  if (/[^ -~]/.test(token)) throw new SetupError("the token holds a character that an HTTP header cannot carry");
  const { timeoutMs = 120_000, retries = 4 } = options;
  // A timer for any longer would fire at once.
  if (!(timeoutMs > 0 && timeoutMs < 2 ** 31)) throw new SetupError("timeoutMs must be above 0 and below 2 ** 31");
  if (!(retries >= 0)) throw new SetupError("retries must be 0 or more");
  return { ...options, url, token, timeoutMs: Math.ceil(timeoutMs), retries };
}

function setting(given: string | undefined, option: string, variable: string): string {
  const { process } = globalThis as { process?: { env?: Record<string, string | undefined> } };
  const value = (given ?? process?.env?.[variable])?.trim();
  if (!value) throw new SetupError(`pass \`${option}\` or set ${variable}`);
  return value;
}

function serverAddress(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new SetupError("the server's URL must look like http://HOST:PORT or https://HOST");
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}
