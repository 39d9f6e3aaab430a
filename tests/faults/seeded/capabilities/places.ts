/** Places in the reference that many faults change. */
import { after } from "../../fault.ts";
import type { Edit } from "../../patch.ts";

export const AUTHORIZE = "capabilities/authorize.ts";
export const EXECUTION = "execution/execution.ts";
export const FILES = "builtins/files.ts";
export const PROCESS = "builtins/process.ts";
export const PROJECTION = "capabilities/projection.ts";
export const LINKER = "link/linker.ts";

export const FILES_WITH_FS: Edit = [FILES, "type Needs =", 'import * as fs from "node:fs";\ntype Needs ='];

/** Lets a fault ask `runtime.onVm`. */
export const MARK_VM: Edit = after(
  "vm/machine.ts",
  "const activation: Activation = { callees: [], cursors: [], tries: [] };",
  "runtime.onVm = true;",
);

export const ON_BACKEND = { tree: "!runtime.onVm", vm: "runtime.onVm" };

const GRANTS = "grants: grantsOf(capabilities),";

/** Replaces the authority of a run with an expression. */
export const granting = (expression: string): Edit => [EXECUTION, GRANTS, `grants: ${expression},`];

/** Gives a fault `runtime.invocation.earlier`: all that this context has ever been granted. */
export const REMEMBER_GRANTS: Edit = after(
  EXECUTION,
  GRANTS,
  "earlier: Object.assign((context.earlier ??= {}), grantsOf(capabilities)),",
);

const DENIAL = 'if (result.status === "denied") throw';

/** Runs a statement where a denial is about to become an error. */
export const onDenial = (statement: string): Edit => [
  PROJECTION,
  DENIAL,
  `if (result.status === "denied") { ${statement} }\n${DENIAL}`,
];

export const onFailure = (statement: string): Edit => [
  PROJECTION,
  'if (capability === "Stdout") throw errors.output();',
  `${statement}\nif (capability === "Stdout") throw errors.output();`,
];

/** Makes the handlers of one backend take the terminal stops for which `condition` holds. */
export const catching = (backend: "tree" | "vm", condition: string): Edit => [
  backend === "vm" ? "vm/machine.ts" : "tree/evaluator.ts",
  "if (!(error instanceof ScriptError)) throw error;",
  `if (!(error instanceof ScriptError) && !(${condition})) throw error;
   if (!(error instanceof ScriptError)) Object.assign(error, { code: "stop", message: "stopped" });`,
];
