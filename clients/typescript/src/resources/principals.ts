import type { Pages, Paging } from "../pages.js";
import * as paths from "../paths.js";
import type { Body } from "../shapes.js";
import type { NewToken, Principal, Token } from "../types.js";
import { Resource } from "./resource.js";

export class Principals extends Resource {
  /** A service principal by default. */
  async create(params: Omit<Principal, "create_time">): Promise<Principal> {
    return this.transport.post("principals", {
      ...params,
      principal_type: params.principal_type ?? "SERVICE_PRINCIPAL",
    });
  }

  async get(principal: string): Promise<Principal> {
    return this.transport.get(pathOf(principal));
  }

  /** The principal that this client's token belongs to. */
  async getCaller(): Promise<Principal> {
    return this.transport.get("caller");
  }

  list(params?: Paging): Pages<Principal> {
    return this.transport.list("principals", "principals", params);
  }

  async delete(principal: string): Promise<void> {
    await this.transport.delete(pathOf(principal));
  }

  async createToken(principal: string, params?: Pick<Body<"CreateToken">, "ttl">): Promise<NewToken> {
    return this.transport.post(`${pathOf(principal)}/tokens`, params);
  }

  /** A token that stands for this client's own, for an hour at most. */
  async exchangeToken(): Promise<NewToken> {
    return this.transport.post("caller/tokens:exchange", {}, { repeatable: true });
  }

  listTokens(principal: string, params?: Paging): Pages<Token> {
    return this.transport.list(`${pathOf(principal)}/tokens`, "tokens", params);
  }

  async deleteToken(name: string): Promise<void> {
    await this.transport.delete(paths.resource(name, "principals", "tokens"));
  }
}

function pathOf(principal: string): string {
  return paths.topLevel(principal, "principals");
}
