import type { Backend } from "../../adapter/names.ts";
import type { Task } from "../execution/task.ts";
import type { Program } from "../language/ast.ts";
import type { Runtime } from "./runtime.ts";

/** A source's top level or a function's body, ready to run in the runtime's current frame. */
export type Code = (runtime: Runtime) => Task<void>;

export interface LoadedProgram {
  backend: Backend;
  code: Code;
  /** Beyond those of the syntax tree. */
  heapBytes: number;
}

export interface BackendDriver {
  load(program: Program): LoadedProgram;
}
