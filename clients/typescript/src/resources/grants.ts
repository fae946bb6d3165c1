import { InvalidArgument } from "../errors.js";
import type { Pages, Paging } from "../pages.js";
import * as paths from "../paths.js";
import type { Body } from "../shapes.js";
import type { Grant } from "../types.js";
import { Resource } from "./resource.js";

/** A store may be of either kind here, so it needs its resource name, such as `memory-stores/memories`. */
export class Grants extends Resource {
  async grant(store: string, params: Omit<Body<"GrantSessionStorePermission">, "actor_id">): Promise<void> {
    await this.transport.post(`${permissionsOf(store)}:grant`, params, { repeatable: true });
  }

  async revoke(store: string, params: Body<"RevokeSessionStorePermission">): Promise<void> {
    await this.transport.post(`${permissionsOf(store)}:revoke`, params, { repeatable: true });
  }

  list(store: string, params?: Paging): Pages<Grant> {
    return this.transport.list(permissionsOf(store), `${kindOf(store)}_store_permissions`, params);
  }

  async getOwn(store: string): Promise<Grant> {
    return this.transport.get(`${permissionsOf(store)}/self`);
  }
}

function permissionsOf(store: string): string {
  return `${paths.resource(store, `${kindOf(store)}-stores`)}/permissions`;
}

function kindOf(store: string): string {
  const kind = /^(session|memory)-stores\//.exec(store)?.[1];
  if (kind) return kind;
  throw new InvalidArgument(
    `${JSON.stringify(store)} could be either kind of store: write session-stores/ID or memory-stores/ID`,
  );
}
