/** The single catalog of builtins (CAP 17). Both backends, the registry and BUILTINS.md are derived from it. */
import type { Builtin } from "./builtin.ts";
import { CALLBACK_BUILTINS } from "./callbacks.ts";
import { COLLECTION_BUILTINS } from "./collections.ts";
import { CONVERSION_BUILTINS } from "./conversions.ts";
import { FILE_BUILTINS } from "./files.ts";
import { PROCESS_BUILTINS } from "./process.ts";
import { TEXT_BUILTINS } from "./text.ts";

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [PROCESS_BUILTINS, FILE_BUILTINS, COLLECTION_BUILTINS, CALLBACK_BUILTINS, TEXT_BUILTINS, CONVERSION_BUILTINS]
    .flat()
    .map((builtin) => [builtin.name, builtin]),
);
