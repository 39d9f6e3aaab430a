import type { BackendDriver } from "../runtime/backend.ts";
import { compileProgram } from "./compiler.ts";
import { runChunk } from "./machine.ts";

export const vmBackend: BackendDriver = {
  load(program) {
    const chunk = compileProgram(program);
    return { backend: "vm", code: (runtime) => runChunk(runtime, chunk), heapBytes: chunk.heapBytes };
  },
};
