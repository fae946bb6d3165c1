// Commands that make the first write to an empty store.

import { canWrite } from "./access.js";
import { copyable } from "./ui/copyable.js";

const curl = (path, body) =>
  [
    `curl "${location.origin}/api/2.0/agents/${path}"`,
    '-H "Authorization: Bearer $AFTERTURN_TOKEN"',
    `-d '${JSON.stringify(body)}'`,
  ].join(" \\\n  ");

/** Resolves to nothing for a visitor who may not write to the store. */
export async function firstWrite(store) {
  const message = { role: "user", content: "I am allergic to peanuts." };
  const commands = store.startsWith("session-stores/")
    ? [
        curl(`${store}/sessions?session_id=first`, { actor_id: "user-1" }),
        curl(`${store}/sessions/first/items:append`, { items: [{ data: message }] }),
      ]
    : [curl(`${store}/facts`, { actor_id: "user-1", text: "Is allergic to peanuts." })];
  return (await canWrite(store)) && copyable("Try it, with your token in AFTERTURN_TOKEN", commands.join("\n"));
}
