// One item of a session: what it says, its JSON, and a fork from it.

import { invoke, rootOf } from "../api.js";
import { address, go } from "../navigation.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { errorNote, toast } from "../ui/feedback.js";
import { sentenceCase, time } from "../ui/format.js";
import { longText } from "../ui/long-text.js";
import { readItemJson } from "./raw-json.js";

const SPOKEN = new Set(["USER", "ASSISTANT"]);

export function itemView(session, item, turns, source) {
  const raw = h("div", { class: "raw", hidden: true });

  async function toggleRaw() {
    raw.hidden = !raw.hidden;
    rawButton.ariaExpanded = !raw.hidden;
    if (raw.hidden) return;
    const reading = readItemJson(session.name, item.item_id);
    fill(
      raw,
      await reading.then(
        (json) => longText("pre", json),
        (error) => errorNote(error.message),
      ),
    );
  }

  async function fork() {
    const request = { source_session_id: session.session_id, actor_id: session.actor_id, up_to_item_id: item.item_id };
    const answer = await invoke(`${rootOf(session.name)}/sessions`, "fork", request);
    go(address(answer.session.name));
    toast("This is the new session. The original is unchanged.");
  }

  const rawButton = button("Raw JSON", toggleRaw, "quiet");
  rawButton.ariaExpanded = false;
  if (item.unreadable) toggleRaw();
  const view = h(
    "article",
    { class: "item" },
    turns.map((turn) => turnView(turn, turn === source?.turn ? source.quote : "")),
    item.unreadable && h("small", {}, "In no known format, so pipelines skip it."),
    raw,
    h("footer", {}, time(item.event_time ?? item.create_time), rawButton, button("Fork", fork, "quiet")),
  );
  view.classList.toggle("from-user", turns.at(-1)?.role === "USER");
  view.classList.toggle("arrival", item === source?.item);
  return view;
}

function turnView({ role, text = "", tool_name: tool }, quote) {
  const speaker = sentenceCase(role);
  if (SPOKEN.has(role)) {
    return h("div", { class: `turn ${role.toLowerCase()}` }, h("small", {}, speaker), longText("p", text, quote));
  }
  return h(
    "details",
    { class: "folded" },
    h("summary", {}, speaker, " ", tool && h("code", {}, tool)),
    longText("pre", text),
  );
}
