import { after, fault, without } from "../../fault.ts";
import { EXECUTION, granting, MARK_VM } from "./places.ts";

const TRANSACTION = "execution/transaction.ts";
const ROLL_BACK = "if (!commits(outcome)) this.#runtime.transaction.rollBack();";

export default [
  fault("arguments-outlive-their-run", "request-does-not-outlive-its-run", [
    EXECUTION,
    "request.arguments ?? []",
    "(context.args = request.arguments ?? context.args ?? [])",
  ]),
  fault(
    "caught-error-prevents-the-commit",
    "success-commits",
    after("runtime/runtime.ts", "const caught = new ErrorValue(code, message, this.line);", "this.raised = true;"),
    [EXECUTION, ROLL_BACK, ROLL_BACK.replace("!commits(outcome)", "!commits(outcome) || this.#runtime.raised")],
  ),
  fault("vm-does-not-roll-back", "failure-rolls-back", MARK_VM, [
    EXECUTION,
    ROLL_BACK,
    ROLL_BACK.replace("!commits(outcome)", "!commits(outcome) && !this.#runtime.onVm"),
  ]),
  fault("rollback-keeps-new-globals", "failure-rolls-back", without(TRANSACTION, "else globals.delete(name);")),
  fault(
    "journal-keeps-the-latest-old-value",
    "failure-rolls-back",
    without(TRANSACTION, "cell.transaction = this.#id;"),
  ),
  fault("nonzero-exit-rolls-back", "exit-commits", [
    EXECUTION,
    ROLL_BACK,
    ROLL_BACK.replace("!commits(outcome)", "!commits(outcome) || outcome.code > 0"),
  ]),
  fault(
    "rollback-keeps-module-markers",
    "rollback-forgets-what-was-read",
    without(TRANSACTION, "for (const id of this.#newModules) loadedModules.delete(id);"),
  ),
  fault("clearing-keeps-functions", "clear-user-state-clears", [
    "execution/context.ts",
    "this.state = new LanguageState();",
    "for (const [name, cell] of this.state.globals) if (!cell.value?.code) this.state.globals.delete(name);",
  ]),
  fault("contexts-share-their-state", "contexts-are-apart", [
    "execution/context.ts",
    "this.engine = engine;",
    "this.engine = engine; this.state = engine.state ??= this.state;",
  ]),
  fault("any-engine-runs-any-context", "objects-belong-to-their-engine", [
    "execution/request.ts",
    "context.engine !== engine",
    "false",
  ]),
  fault("any-engine-links-any-script", "objects-belong-to-their-engine", [
    "link/link-now.ts",
    "script.engine !== engine",
    "false",
  ]),
  fault(
    "linked-script-keeps-its-first-set",
    "authority-is-the-current-requests",
    granting("(program.grants ??= grantsOf(capabilities))"),
  ),
  fault(
    "sets-are-cached-by-id",
    "authority-is-the-current-requests",
    granting("((context.sets ??= {})[capabilities.id] ??= grantsOf(capabilities))"),
  ),
  fault("opt-in-makes-the-vm-the-default", "tree-is-the-default", [
    "engine.ts",
    'backend = "tree",',
    'backend = options.allowExperimental ? "vm" : "tree",',
  ]),
  fault("vm-needs-no-opt-in", "vm-needs-its-opt-in", ["engine.ts", "!options.allowExperimental", "false"]),
  fault("vm-request-runs-the-tree", "run-reports-its-backend", [
    "engine.ts",
    'backend === "vm" ? vmBackend : treeBackend',
    "treeBackend",
  ]),
];
