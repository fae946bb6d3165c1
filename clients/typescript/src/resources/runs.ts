import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import type { ListQuery } from "../shapes.js";
import type { ActorResult, Run } from "../types.js";
import { Resource } from "./resource.js";

export class Runs extends Resource {
  async get(name: string): Promise<Run> {
    return this.transport.get(pathOf(name));
  }

  /** The run once it has ended, in whatever state. */
  async wait(name: string): Promise<Run> {
    for (let pause = 50; ; pause = Math.min(pause * 1.5, 2000)) {
      const run = await this.get(name);
      if (run.state !== "RUNNING") return run;
      await this.transport.pause(pause);
    }
  }

  /** Newest first. */
  list(pipeline: string, params?: ListQuery<"ListPipelineRuns">): Pages<Run> {
    return this.transport.list(`${paths.pipeline(pipeline)}/runs`, "pipeline_runs", params);
  }

  listActorResults(name: string, params?: ListQuery<"ListActorResults">): Pages<ActorResult> {
    return this.transport.list(`${pathOf(name)}/actors`, "actor_results", params);
  }

  /** Starts to commit what a dry run proposed. */
  async apply(name: string): Promise<Run> {
    return this.transport.post(`${pathOf(name)}:apply`);
  }

  /** Starts to undo the run's changes. */
  async revert(name: string): Promise<Run> {
    return this.transport.post(`${pathOf(name)}:revert`);
  }

  async cancel(name: string): Promise<Run> {
    return this.transport.post(`${pathOf(name)}:cancel`);
  }
}

function pathOf(name: string): string {
  return paths.resource(name, "memory-pipelines", "runs");
}
