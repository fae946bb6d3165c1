import { list } from "./api.js";
import { pipelineTable } from "./pipelines/list.js";
import { STORE_KINDS, storeTable } from "./stores.js";
import { link } from "./ui/controls.js";
import { page, section } from "./ui/layout.js";

export async function homePage() {
  const sections = await Promise.all([
    ...Object.values(STORE_KINDS).map((kind) => preview(kind, (stores) => storeTable(kind, stores))),
    preview({ title: "Pipelines", collection: "memory-pipelines", key: "memory_pipelines" }, pipelineTable),
  ]);
  const about = "Agents write sessions. Pipelines distil them into memory. Every fact leads back to what was said.";
  return page({ title: "Overview", about }, sections);
}

async function preview({ title, collection, key }, tabulate) {
  const { items, next } = await list(collection, key, { page_size: 25 });
  return section(title, tabulate(items), next && link("See all", collection));
}
