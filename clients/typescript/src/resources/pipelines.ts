import { InvalidArgument } from "../errors.js";
import type { Pages } from "../pages.js";
import * as paths from "../paths.js";
import type { Body, Changes, IfUnchanged, ListQuery, Schemas } from "../shapes.js";
import { givenKeys } from "../transport.js";
import type { Pipeline, Run } from "../types.js";
import { Resource } from "./resource.js";

type NewPipeline = Pick<Schemas["Pipeline"], "session_store" | "memory_store" | "display_name" | "dreamer_policy">;
type PipelineChanges = Changes<Pipeline, "display_name"> & { dreamer_policy?: Changes<Schemas["DreamerPolicy"]> };

export class Pipelines extends Resource {
  async create(params: NewPipeline): Promise<Pipeline> {
    return this.transport.post("memory-pipelines", params);
  }

  async get(pipeline: string): Promise<Pipeline> {
    return this.transport.get(paths.pipeline(pipeline));
  }

  list(params?: ListQuery<"ListMemoryPipelines">): Pages<Pipeline> {
    return this.transport.list("memory-pipelines", "memory_pipelines", params);
  }

  /** The policy's other settings stay as they are. */
  async update(pipeline: string, changes: PipelineChanges & IfUnchanged): Promise<Pipeline> {
    const { dreamer_policy = {}, ...rest } = changes;
    const mask = [...givenKeys(rest), ...givenKeys(dreamer_policy).map((key) => `dreamer_policy.${key}`)];
    return this.transport.update(paths.pipeline(pipeline), changes, mask);
  }

  async delete(pipeline: string): Promise<void> {
    await this.transport.delete(paths.pipeline(pipeline));
  }

  /** Starts a run and returns at once; see `runs.wait`. */
  async run(pipeline: string, params?: Body<"RunMemoryPipeline">): Promise<Run> {
    if (params?.actor_ids?.length === 0) {
      throw new InvalidArgument("actor_ids is empty: name an actor, or leave it out to run for all");
    }
    return this.transport.post(`${paths.pipeline(pipeline)}/run`, params);
  }

  /** Starts to distil what one actor has newly said, as when a conversation ends, whatever else is running. */
  async distil(pipeline: string, params: Body<"DistilActor">): Promise<Run> {
    return this.transport.post(`${paths.pipeline(pipeline)}:distil`, params, { repeatable: true });
  }
}
