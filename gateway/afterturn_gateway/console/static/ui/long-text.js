import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";

// An item may hold megabytes, which take a browser seconds to lay out.
const SHOWN_CHARACTERS = 6000;

/** Shows a long text in part until asked. That part holds `quote`, which is highlighted. */
export function longText(tag, text, quote = "") {
  const element = h(tag, { class: "text", dir: "auto" });
  const found = quote ? text.indexOf(quote) : -1;
  const after = found + quote.length;

  function show(start, end) {
    const part =
      found < 0 ? text.slice(start, end) : [text.slice(start, found), h("mark", {}, quote), text.slice(after, end)];
    const isCut = start > 0 || end < text.length;
    const rest = isCut && button(`Show all ${count(text.length, "character")}`, () => show(0, text.length), "quiet");
    return fill(element, start > 0 && "… ", part, end < text.length && " … ", rest);
  }

  return show(after > SHOWN_CHARACTERS ? Math.max(0, found - 500) : 0, after + SHOWN_CHARACTERS);
}
