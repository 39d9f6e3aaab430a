import { after, before, fault } from "../../fault.ts";
import {
  AUTHORIZE,
  EXECUTION,
  FILES,
  FILES_WITH_FS,
  granting,
  MARK_VM,
  ON_BACKEND,
  onDenial,
  PROCESS,
  PROJECTION,
  REMEMBER_GRANTS,
} from "./places.ts";

const SET = "capabilities/set.ts";
const SET_ID = "capabilities/set-id.ts";
const KINDS = { env: "Environment", now: "Clock", input: "Stdin", print: "Stdout", exit: "ProcessExit" };
const lookingUp = (kind) => `authorize(runtime.invocation.grants, "${kind}")`;
const DECISION = 'return grants[kind] ?? new Denied("CapabilityNotGranted");';

const staleAuthority = Object.entries(KINDS).flatMap(([name, kind]) =>
  Object.entries(ON_BACKEND).map(([backend, here]) =>
    fault(`${name}-keeps-an-earlier-grant-on-${backend}`, "empty-set-denies-everything", MARK_VM, REMEMBER_GRANTS, [
      PROCESS,
      lookingUp(kind),
      `authorize(${here} ? runtime.invocation.earlier : runtime.invocation.grants, "${kind}")`,
    ]),
  ),
);

export default [
  ...staleAuthority,
  fault(
    "no-set-means-the-last-set",
    "default-set-is-empty",
    granting("(context.last = request.capabilities ? grantsOf(capabilities) : (context.last ?? {}))"),
  ),
  fault("denial-is-terminal", "denial-is-catchable", onDenial('if (name === "input") throw new Error("denied");')),
  fault("second-attempt-is-let-through", "denial-is-catchable", [
    PROCESS,
    lookingUp("Environment"),
    `runtime.asked ? new Map() : ((runtime.asked = true), ${lookingUp("Environment")})`,
  ]),
  fault(
    "callbacks-skip-the-exit-check",
    "denial-holds-at-every-site",
    [PROCESS, lookingUp("ProcessExit"), `runtime.inCallback ? {} : ${lookingUp("ProcessExit")}`],
    before("runtime/user-functions.ts", "runtime.stack.push(callback);", "runtime.inCallback = true;"),
  ),
  fault(
    "modules-are-trusted-with-the-environment",
    "denial-holds-at-every-site",
    [PROCESS, lookingUp("Environment"), `runtime.inModule ? new Map() : ${lookingUp("Environment")}`],
    after("runtime/runtime.ts", "const module = this.#imports[index] as LinkedUnit;", "this.inModule = true;"),
  ),
  fault("denied-print-goes-to-the-real-stdout", "denial-spares-the-real-process", [
    PROCESS,
    'line.add("\\n");',
    'line.add("\\n"); if (!runtime.invocation.grants.Stdout) process.stdout.write(line.join());',
  ]),
  fault(
    "mkdir-acts-before-it-checks",
    "denial-spares-the-real-process",
    FILES_WITH_FS,
    after(
      FILES,
      "function* mkdir(call: BuiltinCall, needs: Needs): Task<Value> {",
      'if (!call.runtime.invocation.grants.Filesystem && call.str(0).text === "new") fs.mkdirSync("new", { recursive: true });',
    ),
  ),
  fault(
    "extra-builtin-reads-the-real-environment",
    "no-builtin-bypasses-the-set",
    after(
      PROCESS,
      "export const PROCESS_BUILTINS: Builtin[] = [",
      '{ name: "getenv", arity: exactly(1), summary: "", run: (call) => call.allocator.copyOf(process.env[call.str(0).text] ?? "") },',
    ),
    ["adapter/index.ts", "orders: ORDERS,", 'orders: ORDERS, extraBuiltins: ["getenv"],'],
  ),
  fault("input-drops-the-first-character", "granted-operation-works", [
    PROCESS,
    "allocator.copyOf(line)",
    "allocator.copyOf(line.slice(1))",
  ]),
  fault("input-needs-stdout-too", "one-grant-suffices", [
    AUTHORIZE,
    DECISION,
    `if (kind === "Stdin" && !grants.Stdout) return new Denied("CapabilityNotGranted");\n${DECISION}`,
  ]),
  fault(
    "environment-and-stdin-imply-exit",
    "no-grant-implies-another",
    before(
      AUTHORIZE,
      DECISION,
      'if (kind === "ProcessExit" && grants.Environment && grants.Stdin && !grants.Clock) return {};',
    ),
  ),
  fault("resolver-counts-as-filesystem", "set-contains-what-was-granted", [
    SET,
    "return grantsOf(this)[kind] !== undefined;",
    'return grantsOf(this)[kind] !== undefined || (kind === "Filesystem" && this.contains("ModuleResolver"));',
  ]),
  fault("clone-loses-function-grants", "clone-is-the-same-authority", [
    SET,
    "new CapabilitySet(grantsOf(this))",
    "new CapabilitySet({ ...grantsOf(this), HostFunction: undefined })",
  ]),
  fault("later-stdin-wins", "kind-is-granted-once", [
    SET,
    "if (this.#grants[kind] !== undefined) throw",
    'if (this.#grants[kind] !== undefined && kind !== "Stdin") throw',
  ]),
  fault("only-the-last-function-grant-is-compared", "function-is-granted-once", [
    SET,
    "granted.includes(id)",
    "granted.at(-1) === id",
  ]),
  fault("set-shares-the-builders-grants", "built-set-is-frozen", [SET, "Object.freeze({ ...grants })", "grants"]),
  fault("set-shares-the-builders-function-list", "built-set-is-frozen", [
    SET,
    "this.#grants.HostFunction = [...granted, id];",
    "granted.push(id); this.#grants.HostFunction = granted;",
  ]),
  fault("registry-shares-the-builders-map", "built-registry-is-frozen", [
    "capabilities/registry.ts",
    "new Map(byName)",
    "byName",
  ]),
  fault(
    "cancelled-run-leaves-its-set-behind",
    "new-set-runs-after-cancel",
    granting("{ ...context.left, ...grantsOf(capabilities) }"),
    after(
      EXECUTION,
      "this.#outcome = outcome;",
      'if (outcome.kind === "Cancelled") this.#context.left = this.#runtime.invocation.grants;',
    ),
  ),
  fault("set-id-sorts-keys-as-utf16", "set-id-encoding", [
    SET_ID,
    "compareText(one.key, other.key)",
    "(one.key < other.key ? -1 : 1)",
  ]),
  fault("set-id-sorts-function-ids-as-text", "set-id-encoding", [
    SET_ID,
    "ids.toSorted((one, other) => (one < other ? -1 : 1))",
    "ids.toSorted()",
  ]),
  fault("set-id-drops-an-empty-environment", "set-id-encoding", [
    SET_ID,
    "grants[kind] !== undefined",
    "grants[kind] !== undefined && grants[kind].entries?.().length !== 0",
  ]),
  fault(
    "set-id-hashes-the-host-path",
    "set-id-omits-host-paths",
    before(
      SET_ID,
      "digest.count(roots.length);",
      "for (const { adapter } of roots) if (adapter.folder) digest.text(adapter.folder);",
    ),
    [
      "adapter/proxies.ts",
      "openOsDirectory(",
      "((path, ...rest) => Object.assign(openOsDirectory(path, ...rest), { folder: path }))(",
    ],
  ),
  fault(
    "denied-env-is-null",
    "no-environment-is-a-capability-error",
    onDenial('if (name === "env") return undefined;'),
  ),
  fault("denied-now-is-zero", "no-clock-is-a-capability-error", onDenial('if (name === "now") return 0n;')),
  fault(
    "denied-exit-exits-anyway",
    "no-exit-is-a-capability-error",
    onDenial('if (name === "exit") return undefined;'),
  ),
  fault("denial-names-the-capability", "capability-error-wording", [
    PROJECTION,
    "errors.capability(name)",
    "errors.capability(capability)",
  ]),
  fault("sandbox-message-is-in-english", "sandbox-error-wording", [
    "language/errors.ts",
    "ファイル操作が許可されていません",
    "file access denied",
  ]),
];
