// Imported first, this makes "ai" mean version 6 of the AI SDK, in the adapter too.

import { type ResolveHook, register } from "node:module";
import { isMainThread } from "node:worker_threads";

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier.replace(/^ai(?=$|\/)/, "ai-6"), context);

if (isMainThread) register(import.meta.url);
