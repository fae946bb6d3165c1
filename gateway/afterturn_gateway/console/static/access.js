// What the visitor may do, so that a page offers only that.

import { get, listAll, rootOf, unlessUnavailable } from "./api.js";

const permissions = new Map();

/** Each page asks afresh, and once for a store however many of its parts need to know. */
export const forgetPermissions = () => permissions.clear();

/** "WRITE", "READ", or undefined for no access, in the store that holds the named resource. */
export async function permissionOn(name) {
  const store = rootOf(name);
  if (!permissions.has(store)) permissions.set(store, get(`${store}/permissions/self`).catch(unlessUnavailable));
  const own = await permissions.get(store);
  return ["READ", "WRITE"].find((level) => level === own?.permission);
}

export const canWrite = async (name) => (await permissionOn(name)) === "WRITE";

/** The stores, each with the caller's `permission`. */
export function withPermissions(stores, caller) {
  const permission = (store) => (store.creator_user_id === caller.name ? "WRITE" : permissionOn(store.name));
  return Promise.all(stores.map(async (store) => ({ ...store, permission: await permission(store) })));
}

/** Every store of one of the `STORE_KINDS`. */
export const storesWithPermissions = async ({ collection, key }, caller) =>
  withPermissions(await listAll(collection, key), caller);
