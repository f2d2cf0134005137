// Types for `bundles/index.js`, which the site generator (web/site) writes.

import type { Glue } from "../element/types.js";

export const BUNDLES: Record<
  string,
  { figures: string[]; code: () => Promise<Glue>; wasm: () => URL; styles: () => URL[] }
>;
