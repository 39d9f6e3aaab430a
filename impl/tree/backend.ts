import type { BackendDriver } from "../runtime/backend.ts";
import { runProgram } from "./evaluator.ts";

export const treeBackend: BackendDriver = {
  load: (program) => ({ backend: "tree", code: (runtime) => runProgram(runtime, program), heapBytes: 0 }),
};
