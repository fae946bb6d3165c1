// What the visitor may do, so that a page offers only that.

import { get, rootOf, unlessUnavailable } from "./api.js";

/** "WRITE", "READ", or undefined for no access, in the store that holds the named resource. */
export async function permissionOn(name) {
  const own = await get(`${rootOf(name)}/permissions/self`).catch(unlessUnavailable);
  return ["READ", "WRITE"].find((level) => level === own?.permission);
}

export const canWrite = async (name) => (await permissionOn(name)) === "WRITE";
