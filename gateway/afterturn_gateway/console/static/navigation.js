// The console's addresses: /console/, a resource name, and a query for the view of it.

import { encodeName, queryString } from "./api.js";
import { mayLeave } from "./ui/drafts.js";

export const ROOT = "/console/";

export const address = (name, query = {}) => ROOT + encodeName(name) + queryString(query);

export function here() {
  const segments = location.pathname.slice(ROOT.length).split("/").filter(Boolean);
  return {
    name: segments.map(decodeSegment).join("/"),
    query: Object.fromEntries(new URLSearchParams(location.search)),
  };
}

function decodeSegment(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    // Someone pasted a name whose id holds a bare %.
    return segment;
  }
}

/** Opens a page, unless the visitor would rather keep a draft. With `replace`, Back skips the current one. */
export function go(url, { replace } = {}) {
  if (!mayLeave()) return;
  const isHere = new URL(url, location).href === location.href;
  history[replace || isHere ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new Event("navigate"));
}

/** Shows the current address again, after a write, and stays where the visitor has scrolled to. */
export const refresh = () => dispatchEvent(new Event("refresh"));
