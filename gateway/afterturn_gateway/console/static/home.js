import { listPipelines, pipelineTable } from "./pipelines/list.js";
import { STORE_KINDS, listStores, storeTable } from "./stores.js";
import { link } from "./ui/controls.js";
import { page, section } from "./ui/layout.js";

const PREVIEWED = { page_size: 25 };

export async function homePage({ caller }) {
  const sections = await Promise.all([
    ...Object.values(STORE_KINDS).map((kind) =>
      preview(kind, listStores(kind, caller, PREVIEWED), (stores) => storeTable(kind, stores)),
    ),
    preview({ title: "Pipelines", collection: "memory-pipelines" }, listPipelines(PREVIEWED), (pipelines) =>
      pipelineTable(pipelines, caller),
    ),
  ]);
  const about = "Agents write sessions. Pipelines distil them into memory. Every fact leads back to what was said.";
  return page({ title: "Overview", about }, sections);
}

async function preview({ title, collection }, listing, tabulate) {
  const { items, next } = await listing;
  return section(title, await tabulate(items), next && link("See all", collection));
}
