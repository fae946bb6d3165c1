// An actor's entries as folders and files.

import { idOf } from "../api.js";
import { address } from "../navigation.js";
import { h } from "../ui/dom.js";
import { visibleId } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { oneTabStop } from "../ui/keyboard.js";

// With more entries than this, only the folders around the current one start open.
const OPEN_UP_TO = 60;

export function entryTree(entries, current) {
  function level(members, depth) {
    const segments = (entry) => entry.path.split("/").slice(depth);
    const files = members.filter((entry) => segments(entry).length === 1);
    const nested = members.filter((entry) => segments(entry).length > 1);
    const folders = [...Map.groupBy(nested, (entry) => segments(entry)[0])];
    return h(
      "ul",
      {},
      folders.map(([name, inside]) => folder(name, inside, depth)),
      files.map(file),
    );
  }

  function folder(name, inside, depth) {
    const open = entries.length <= OPEN_UP_TO || inside.some((entry) => entry.name === current);
    return h(
      "li",
      {},
      h("details", { open }, h("summary", {}, icon("folder"), h("span", {}, name)), level(inside, depth + 1)),
    );
  }

  function file(entry) {
    const attributes = {
      href: address(entry.name),
      title: entry.path,
      "aria-current": entry.name === current && "page",
    };
    const scope = entry.session_id && h("small", {}, visibleId(entry.session_id));
    return h("li", {}, h("a", attributes, icon(entry.pinned ? "pin" : "file"), h("span", {}, idOf(entry.path)), scope));
  }

  return oneTabStop(h("nav", { class: "tree", "aria-label": "Entries" }, level(entries, 1)));
}
