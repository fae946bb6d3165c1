// A stretch of a session as a conversation, with buttons that read more of it.

import { invoke, rootOf } from "../api.js";
import { address, go } from "../navigation.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/feedback.js";
import { count } from "../ui/format.js";
import { oneTabStop } from "../ui/keyboard.js";
import { arrange } from "./arrange.js";
import { itemView } from "./item.js";
import { forkPoint } from "./stretch.js";

/** `source` is the `item` to arrive at, perhaps with a `turn` and a `quote` in it. */
export function transcript(session, stretch, { source, writable }) {
  const conversation = h("div");
  const drawn = new Map();

  async function fork(item) {
    const { name, session_id, actor_id } = session;
    const request = { source_session_id: session_id, actor_id, up_to_item_id: await forkPoint(name, stretch, item) };
    const answer = await invoke(`${rootOf(name)}/sessions`, "fork", request);
    go(address(answer.session.name));
    toast("This is the new session. The original is unchanged.");
  }

  /** An item that shows the same as before keeps its element, and so whatever was unfolded in it. */
  function viewOf(row) {
    const shape = row.turns.map((turn) => turn.results.length).join();
    if (drawn.get(row.item)?.shape !== shape)
      drawn.set(row.item, { shape, view: itemView(session.name, row, source, writable && fork) });
    return drawn.get(row.item).view;
  }

  // More items may hold a call's result, or an earlier copy of a message, so all are arranged anew.
  function draw(arrivesAtEnd) {
    const groups = [];
    for (const row of arrange(stretch.items, source?.turn)) {
      if (row.turns.length || row.item.unreadable || row.item === source?.item) groups.push(row);
      else if (Array.isArray(groups.at(-1))) groups.at(-1).push(row);
      else groups.push([row]);
    }
    const fold = (rows) => h("details", { class: "silent" }, h("summary", {}, silentLabel(rows)), rows.map(viewOf));
    const views = groups.map((group) => (Array.isArray(group) ? fold(group) : viewOf(group)));
    if (arrivesAtEnd) views.at(-1).classList.add("arrival");
    fill(conversation, oneTabStop(h("div", { class: "transcript" }, views)));
  }

  function more(side) {
    const control = button(`Show ${side}`, async () => {
      await stretch.grow(side);
      const before = conversation.getBoundingClientRect();
      draw();
      control.hidden = !stretch[side];
      const edge = side === "earlier" ? "bottom" : "top";
      scrollBy(0, conversation.getBoundingClientRect()[edge] - before[edge]);
    });
    return stretch[side] && control;
  }

  draw(stretch.opensAtEnd && stretch.earlier);
  return h("div", { class: "transcript" }, more("earlier"), conversation, more("later"));
}

function silentLabel(rows) {
  const answers = rows.filter((row) => row.hadResults).length;
  const others = rows.length - answers;
  const labels = [
    answers > 0 && `${count(answers, "item")} with results shown above`,
    others > 0 && `${count(others, "item")} of reasoning or bookkeeping`,
  ];
  return labels.filter(Boolean).join(", ");
}
