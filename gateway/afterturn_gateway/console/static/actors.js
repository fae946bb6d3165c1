// Finds an actor by id, in either kind of store.

import { address, go } from "./navigation.js";
import { lookup } from "./ui/controls.js";

export const actorLookup = (store) =>
  lookup("Actor", { placeholder: "Actor id" }, "Open", (actor) => go(address(store, { actor })));
