// Which page shows which resource name. A page takes `{ name, query, caller, signal, notes }` and resolves to its
// element. What it writes in `notes` is there again after a refresh, or when the visitor comes Back.

import { contextPage } from "./context.js";
import { erasePage } from "./erase.js";
import { homePage } from "./home.js";
import { entryPage } from "./memory/actor.js";
import { factPage } from "./memory/fact.js";
import { changePage, historyPage } from "./memory/history.js";
import { memoryStorePage } from "./memory/store.js";
import { timelinePage } from "./memory/timeline.js";
import { pipelinesPage } from "./pipelines/list.js";
import { pipelinePage } from "./pipelines/pipeline.js";
import { runPage } from "./pipelines/run.js";
import { principalPage, principalsPage } from "./principals.js";
import { sessionPage } from "./sessions/session.js";
import { sessionStorePage } from "./sessions/store.js";
import { storesPage } from "./stores.js";

const PAGES = new Map([
  ["", homePage],
  ["context", contextPage],
  ["erase", erasePage],
  ["session-stores", storesPage],
  ["session-stores/*", sessionStorePage],
  ["session-stores/*/sessions", sessionStorePage],
  ["session-stores/*/sessions/*", sessionPage],
  ["memory-stores", storesPage],
  ["memory-stores/*", memoryStorePage],
  ["memory-stores/*/entries", memoryStorePage],
  ["memory-stores/*/entries/*", entryPage],
  ["memory-stores/*/facts", timelinePage],
  ["memory-stores/*/facts/*", factPage],
  ["memory-stores/*/changes", historyPage],
  ["memory-stores/*/changes/*", changePage],
  ["memory-pipelines", pipelinesPage],
  ["memory-pipelines/*", pipelinePage],
  ["memory-pipelines/*/runs", pipelinePage],
  ["memory-pipelines/*/runs/*", runPage],
  ["principals", principalsPage],
  ["principals/*", principalPage],
  ["principals/*/tokens/*", principalPage],
]);

export async function openPage(request) {
  const shape = request.name.split("/").map((segment, index) => (index % 2 ? "*" : segment));
  const page = PAGES.get(shape.join("/"));
  if (!page) throw Object.assign(new Error("No resource has a name of this form. Check the address."), { status: 404 });
  return page(request);
}
