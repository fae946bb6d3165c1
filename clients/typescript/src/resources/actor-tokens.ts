import * as paths from "../paths.js";
import type { Body } from "../shapes.js";
import type { NewToken } from "../types.js";
import { Resource } from "./resource.js";

export class ActorTokens extends Resource {
  /** A token that reaches only this actor's data in these stores, to hand to a browser or to one user's agent. */
  async create(params: Body<"CreateActorToken">): Promise<NewToken> {
    return this.transport.post("actor-tokens", params, { repeatable: true });
  }

  async delete(name: string): Promise<void> {
    await this.transport.delete(paths.topLevel(name, "actor-tokens"));
  }
}
