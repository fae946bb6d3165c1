import { idOf, list } from "../api.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { time } from "../ui/format.js";
import { empty, page, pager, table } from "../ui/layout.js";
import { TRIGGERS, newPipelineOffer } from "./form.js";
import { errorLines, runBadges } from "./status.js";

export const listPipelines = (query) => list("memory-pipelines", "memory_pipelines", { show_runs: true, ...query });

export async function pipelinesPage({ query, caller }) {
  const { items, next } = await listPipelines({ page_token: query.page });
  const about = "A pipeline reads a session store and keeps a memory store up to date.";
  return page(
    { title: "Pipelines", about, actions: items.length > 0 && (await newPipelineOffer(caller)) },
    await pipelineTable(items, caller),
    pager(next),
  );
}

export async function pipelineTable(pipelines, caller) {
  if (!pipelines.length)
    return empty("No pipelines yet", "One turns conversations into memory.", await newPipelineOffer(caller));
  return table(pipelines, {
    Pipeline: (pipeline) => [link(pipeline.display_name, pipeline.name), failure(pipeline.failed_run)],
    Reads: (pipeline) => idOf(pipeline.session_store),
    Writes: (pipeline) => idOf(pipeline.memory_store),
    Trigger: (pipeline) => TRIGGERS[pipeline.dreamer_policy.trigger],
    "Latest run": ({ latest_run: run }) =>
      run ? [runBadges(run), h("small", { class: "remark" }, time(run.create_time))] : "None yet",
  });
}

function failure(run) {
  if (!run) return undefined;
  const cause = errorLines(run.error ?? "").join(" ");
  return [
    badge("Failing", "bad"),
    h("small", { class: "remark" }, link(`Run ${idOf(run.name)}`, run.name), ": ", cause),
  ];
}
