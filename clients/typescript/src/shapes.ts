// Cuts the types of parameters and results from the generated ones.

import type { components, operations } from "./generated/api.js";
import type { Paging } from "./pages.js";

export type Schemas = components["schemas"];

/** The API leaves unset fields out, so its description calls all optional. These are always set. */
export type Always<T, Key extends keyof T> = T & Required<Pick<T, Key>>;

/** The fields to change. Null clears one. */
export type Changes<T, Key extends keyof T = keyof T> = { [Field in Key]?: T[Field] | null };

export type Query<Id extends keyof operations> = NonNullable<operations[Id]["parameters"]["query"]>;

export type ListQuery<Id extends keyof operations> = Omit<Query<Id>, "page_size" | "page_token"> & Paging;

export type Body<Id extends keyof operations> = NonNullable<
  operations[Id]["requestBody"]
>["content"]["application/json"];

export interface IfUnchanged {
  /** Fails with `Aborted` if the resource has changed since this was read. */
  etag?: string;
}
