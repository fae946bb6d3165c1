import { once } from "node:events";
import { createServer, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { TestContext } from "node:test";

/** What becomes of one request: it arrives but its answer is lost, it hangs, or the proxy answers itself. */
export type Fault = "lose answer" | "hang" | { status: number; headers?: Record<string, string>; body?: string };

/** Stands before the server, and lets requests through once the faults are used up. */
export async function faultyProxy(test: TestContext, ...faults: Fault[]) {
  const arrivals: number[] = [];
  const proxy = createServer((incoming, outgoing: ServerResponse) => {
    arrivals.push(performance.now());
    const fault = faults.shift();
    if (fault === "hang") return;
    if (typeof fault === "object") {
      outgoing.writeHead(fault.status, fault.headers).end(fault.body);
      return;
    }
    const { method, headers, url } = incoming;
    const forwarded = request(`${process.env.AFTERTURN_URL}${url}`, { method, headers, agent: false }, (answer) => {
      if (fault) answer.resume().on("end", () => outgoing.destroy());
      else answer.pipe(outgoing.writeHead(answer.statusCode ?? 500, answer.headers));
    });
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const close = () => proxy.close().closeAllConnections();
  test.after(close);
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, arrivals, close };
}

/** The address of a server that has stopped. */
export async function deadUrl(test: TestContext): Promise<string> {
  const { url, close } = await faultyProxy(test);
  close();
  return url;
}
