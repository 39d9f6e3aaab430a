/** The single catalog of builtins (CAP 17). Both backends, the registry and BUILTINS.md are derived from it. */
import { followsLater } from "../spec.ts";
import type { Builtin } from "./builtin.ts";
import { CALLBACK_BUILTINS } from "./callbacks.ts";
import { COLLECTION_BUILTINS } from "./collections.ts";
import { CONVERSION_BUILTINS } from "./conversions.ts";
import { FILE_BUILTINS, REMOVE_TREE } from "./files.ts";
import { PROCESS_BUILTINS } from "./process.ts";
import { TEXT_BUILTINS } from "./text.ts";

const FIRST: ReadonlyMap<string, Builtin> = new Map(
  [PROCESS_BUILTINS, FILE_BUILTINS, COLLECTION_BUILTINS, CALLBACK_BUILTINS, TEXT_BUILTINS, CONVERSION_BUILTINS]
    .flat()
    .map((builtin) => [builtin.name, builtin]),
);
const LATER = new Map(FIRST).set(REMOVE_TREE.name, REMOVE_TREE);

function followed(): ReadonlyMap<string, Builtin> {
  return followsLater() ? LATER : FIRST;
}

/** Those of the revision that the engine follows. */
export const BUILTINS: Pick<ReadonlyMap<string, Builtin>, "get" | "has" | "values"> = {
  get: (name) => followed().get(name),
  has: (name) => followed().has(name),
  values: () => followed().values(),
};
