import { after, before, without } from "../fault.ts";
import type { Patch } from "../patch.ts";
import { AUTHORIZE, FILES, LINKER, onFailure, PROCESS, PROJECTION } from "../seeded/capabilities/places.ts";

const ABSENT = 'result.error.failure.kind === "NotFound" && absent !== undefined';
const REPLACE = 'to.root.operations.includes("Delete")';
const EXIT_RANGE = "if (code < 0n || code > MAX_EXIT_CODE) throw errors.exitRange(code);";
const NAME_CLASH = 'if (BUILTINS.has(name)) throw new ConfigError("DuplicateCallableName", name);';

export default [
  { name: "not-found-is-a-host-error", topic: "file failures", edits: [[PROJECTION, ABSENT, "false"]] },
  {
    name: "file-failures-are-null-or-false",
    topic: "file failures",
    edits: [
      onFailure(
        'if (absent !== undefined && result.error.failure.kind === "Host" && !result.error.failure.error.code.startsWith("adapter_contract")) return absent;',
      ),
    ],
  },
  { name: "failed-print-is-a-host-error", edits: [[PROJECTION, 'capability === "Stdout"', "false"]] },
  {
    name: "other-operation-and-category-texts",
    edits: [
      [PROJECTION, "errors.sandbox(name)", 'errors.sandbox("fs." + name.length)'],
      [PROJECTION, "result.error.toHostError().code", '"adapter"'],
      [LINKER, 'operation: "import" }', 'operation: "module.resolve" }'],
    ],
  },
  {
    name: "no-filesystem-is-a-capability-error",
    edits: [
      [
        PROJECTION,
        'capability === "Filesystem" ?',
        'capability === "Filesystem" && result.code !== "CapabilityNotGranted" ?',
      ],
    ],
  },
  { name: "rename-never-replaces", topic: "rename", edits: [[AUTHORIZE, REPLACE, "false"]] },
  {
    name: "mkdir-makes-parents",
    topic: "mkdir",
    edits: [
      [
        FILES,
        "root.adapter.createDir(context, path)",
        `{ for (let end = 1; end < path.length; end++) {
             try { root.adapter.createDir(context, path.slice(0, end)); }
             catch (error) { if (!["Host", "NotFound"].includes(error.failure?.kind)) throw error; }
           }
           return root.adapter.createDir(context, path); }`,
      ],
    ],
  },
  {
    name: "list_dir-looks-before-it-lists",
    edits: [
      before(
        FILES,
        "const entries = yield* open.list(",
        `const found = yield* open.step(root.adapter, (context) => root.adapter.metadata(context, path, true));
         if (found.kind !== "Directory") throw AdapterError.notFound();`,
      ),
    ],
  },
  {
    name: "metadata-follows-no-final-link",
    topic: "links",
    edits: [[FILES, "metadata(context, path, true)", "metadata(context, path, false)"]],
  },
  {
    name: "any-colon-is-malformed",
    edits: [["capabilities/paths.ts", "DRIVE_PREFIX.test(component)", 'component.includes(":")']],
  },
  {
    name: "mount-alone-names-its-root",
    edits: [without("capabilities/paths.ts", 'if (components.length === 0) return "EmptyComponent";')],
  },
  {
    name: "exit-checks-its-grant-before-its-range",
    edits: [[PROCESS, EXIT_RANGE, `if (runtime.invocation.grants.ProcessExit) { ${EXIT_RANGE} }`]],
  },
  {
    name: "name-clashes-fail-when-the-registry-is-built",
    edits: [
      ["capabilities/registry.ts", NAME_CLASH, "this.clash ||= BUILTINS.has(name);"],
      before(
        "capabilities/registry.ts",
        "return new HostFunctionRegistry(this.#byName);",
        'if (this.clash) throw new ConfigError("InvalidDescriptor", "reserved_name");',
      ),
    ],
  },
  {
    name: "host-is-trusted-with-protected-keys",
    edits: [["capabilities/environment.ts", "if (exposed) throw", "if (false) throw"]],
  },
  {
    name: "print-never-flushes",
    edits: [without(PROCESS, "yield* call.step(output, (context) => output.flush(context));")],
  },
  {
    name: "print-writes-in-three-pieces",
    edits: [
      [
        PROCESS,
        "yield* call.step(output, (context) => output.writeAll(context, Buffer.from(line.join())));",
        `const whole = Buffer.from(line.join());
        const text = whole.subarray(0, -1);
        for (const piece of [text.subarray(0, 1), text.subarray(1), whole.subarray(-1)]) {
          if (piece.length > 0) yield* call.step(output, (context) => output.writeAll(context, piece));
        }`,
      ],
    ],
  },
  { name: "later-language-revision", edits: [["version.ts", '"0.11"', '"0.21"']] },
  {
    name: "specifiers-are-normalised",
    edits: [
      [
        AUTHORIZE,
        'if (!resolver) return new Denied("CapabilityNotGranted");',
        'if (!resolver) return new Denied("ResourceNotGranted");',
      ],
      before(
        LINKER,
        "const request = { importer:",
        `if (specifier.startsWith("/")) {
           throw new Halt({ kind: "HostError", error: { code: "invalid_import_specifier", safeMessage: "bad", retryable: false } });
         }
         if (!specifier.startsWith("@")) specifier = "@default/" + specifier;`,
      ),
    ],
  },
  {
    name: "remove_tree-needs-an-operation-of-its-own",
    edits: [
      after(
        FILES,
        "export const FILE_BUILTINS: Builtin[] = [",
        'fileBuiltin("remove_tree", 1, ["RecursiveDelete"], "Removes a tree.", (call, needs) => remove(call, needs, "Tree")),',
      ),
      ["adapter/index.ts", "orders: ORDERS,", 'orders: ORDERS, extraBuiltins: ["remove_tree"],'],
    ],
  },
] satisfies Patch[];
