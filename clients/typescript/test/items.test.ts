import assert from "node:assert/strict";
import { test } from "node:test";
import { Aborted, InvalidArgument, NewItem, RawJson } from "afterturn";
import { client, newSession } from "./support/server.js";

test("text comes back exactly", async () => {
  const session = await newSession();
  const texts = [
    '{"b":1.0,"2":1e400,"1":-0, "a" : [ ]}',
    '{"data":{"data":"\\\\","raw":"1"},"raw":"\\"data\\":"}',
    '"\\u0000\\ud800"',
    ...["null", "false", "0", '""', "[]", '"data"', "123456789012345678901234567890"],
  ];
  await client.items.append(
    ...session,
    texts.map((text) => new RawJson(text)),
  );
  const items = await client.items.list(...session).toArray();
  assert.deepEqual(
    items.map((item) => item.raw),
    texts,
  );
  assert.deepEqual(items[1]?.data, JSON.parse(texts[1] as string));
  const popped = await client.items.pop(...session);
  assert.deepEqual([popped?.raw, popped?.data], [texts.at(-1), 123456789012345678901234567890n]);
});

test("random values come back equal", async () => {
  let seed = 1;
  const below = (bound: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const pieces = [
    '"',
    "\\",
    "data",
    "raw",
    ":",
    ",",
    "}",
    "]",
    " ",
    "\0",
    "\ud800",
    "🐝",
    "$&",
    "9007199254740993",
    "__proto__",
  ];
  const scalars = [null, true, 0, -1.5e-7, 0.1234567890123456, Number.MAX_SAFE_INTEGER, 2n ** 53n, -(10n ** 40n)];
  const some = <T>(make: () => T) => Array.from({ length: below(4) }, make);
  const text = () => some(() => pieces[below(pieces.length)]).join("");
  function value(depth: number): unknown {
    const kind = below(depth ? 4 : 2);
    if (kind < 2) return kind ? text() : scalars[below(scalars.length)];
    return kind === 2 ? some(() => value(depth - 1)) : Object.fromEntries(some(() => [text(), value(depth - 1)]));
  }
  const session = await newSession();
  const values = Array.from({ length: 500 }, () => value(4));
  await client.items.append(...session, values);
  assert.deepEqual(
    (await client.items.list(...session).toArray()).map((item) => item.data),
    values,
  );
});

test("megabytes of escapes, bytes, dates and raw halves of a pair are stored", async () => {
  const session = await newSession();
  const long = '\\"'.repeat(1_000_000);
  await client.items.append(...session, [long, [Buffer.from("hi"), new Date(0)], new RawJson('"\ud800"')]);
  const items = await client.items.last(...session, 5);
  assert.deepEqual(
    items.map((item) => item.data),
    [long, ["aGk=", "1970-01-01T00:00:00.000Z"], "\ud800"],
  );
});

test("what JSON would lose is refused, and nothing is stored", async () => {
  const session = await newSession();
  const cycle: unknown[] = [];
  cycle.push(cycle);
  for (const item of [Number.NaN, { a: [Infinity] }, new Map([[1, 2]]), undefined, () => 1, cycle]) {
    await assert.rejects(client.items.append(...session, ["fine", item]), InvalidArgument);
  }
  await assert.rejects(client.items.append(...session, "text" as never), /is a list/);
  assert.throws(() => new RawJson('1},{"data":2'), InvalidArgument);
  assert.equal(await client.items.pop(...session), undefined);
});

test("keys, revisions and request ids guard an append", async () => {
  const session = await newSession();
  const said = new NewItem("hello", { dedupe_key: "k", event_time: "2024-03-10T00:00:00Z" });
  const first = await client.items.append(...session, [said, said], { request_id: "r", expected_revision: "1" });
  assert.deepEqual(
    await client.items.append(...session, [said, said], { request_id: "r", expected_revision: "1" }),
    first,
  );
  assert.deepEqual((await client.items.append(...session, [said])).session_items, []);
  const items = await client.items.list(...session).toArray();
  assert.deepEqual(
    items.map((item) => item.event_time),
    ["2024-03-10T00:00:00Z"],
  );
  await assert.rejects(client.items.clear(...session, { expected_revision: "1" }), Aborted);
  await client.items.clear(...session);
  assert.deepEqual(await client.items.last(...session, 1), []);
});

test("a list fetches only the pages that are read", async () => {
  const session = await newSession();
  await client.items.append(...session, [1, 2, 3, 4, 5, 6, 7]);
  const counted = test.mock.fn(fetch);
  const { items } = client.withOptions({ fetch: counted });
  const five = await items.list(...session, { page_size: 2, limit: 5 }).toArray();
  assert.deepEqual([five.map((item) => item.data), counted.mock.callCount()], [[1, 2, 3, 4, 5], 3]);
  for await (const item of items.list(...session, { page_size: 2 })) if (item.data === 2) break;
  assert.deepEqual([await items.last(...session, 0), counted.mock.callCount()], [[], 4]);
});
