// An item's JSON as it was stored. It is indented as text: parsing would round large numbers and reorder keys.

import { getText } from "../api.js";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;

export async function readItemJson(session, itemId) {
  const page = await getText(`${session}/items`, { start_item_id: itemId, page_size: 1 });
  if (JSON.parse(page).session_items?.[0]?.item_id !== itemId)
    throw new Error("This item has been removed. Reload the page.");
  return indent(page.slice(page.indexOf("[") + 1, page.lastIndexOf("]")));
}

function indent(json) {
  let depth = 0;
  const newLine = (step) => `\n${"  ".repeat((depth += step))}`;
  return json.replace(TOKEN, (token) => {
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    return token === ":" ? ": " : token.trim();
  });
}
