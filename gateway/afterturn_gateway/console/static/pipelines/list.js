import { idOf, list } from "../api.js";
import { button, link } from "../ui/controls.js";
import { empty, page, pager, table } from "../ui/layout.js";
import { TRIGGERS, createPipeline } from "./form.js";

const newPipelineButton = () => button("New pipeline", createPipeline, "primary");

export async function pipelinesPage({ query }) {
  const { items, next } = await list("memory-pipelines", "memory_pipelines", { page_token: query.page });
  const about = "A pipeline reads a session store and keeps a memory store up to date.";
  return page(
    { title: "Pipelines", about, actions: items.length > 0 && newPipelineButton() },
    pipelineTable(items),
    pager(next),
  );
}

export function pipelineTable(pipelines) {
  if (!pipelines.length) {
    return empty("No pipelines yet", "Create one to turn conversations into memory.", newPipelineButton());
  }
  return table(pipelines, {
    Pipeline: (pipeline) => link(pipeline.display_name, pipeline.name),
    Reads: (pipeline) => idOf(pipeline.session_store),
    Writes: (pipeline) => idOf(pipeline.memory_store),
    Trigger: (pipeline) => TRIGGERS[pipeline.dreamer_policy.trigger],
  });
}
