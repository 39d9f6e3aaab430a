import { FILE_CALLS } from "../../../../harness/catalog/operations.ts";
import { after, before, fault, without } from "../../fault.ts";
import { AUTHORIZE, FILES, FILES_WITH_FS, LINKER, MARK_VM, ON_BACKEND, onDenial, onFailure } from "./places.ts";

const PATHS = "capabilities/paths.ts";
const MOUNTS = "capabilities/filesystem.ts";
const AT_PATH = "const authority = authorizePath(invocation.grants, yield* targetOf(call, 0), needs);";
const MALFORMED = 'if (typeof target === "string") throw errors.malformedPath();';
const FIND_ROOT = "return this.#roots.get(mount);";
const MISSING = "missing-operation-is-a-sandbox-error";

const skippedChecks = FILE_CALLS.filter(({ name }) => name !== "rename").flatMap(({ name, needs }) =>
  Object.entries(ON_BACKEND).map(([backend, here], index) => {
    const forgotten = needs.at(index - 1);
    const kept = `call.name === "${name}" && ${here} ? needs.filter((need) => need !== "${forgotten}") : needs`;
    return fault(`${name}-forgets-${forgotten.toLowerCase()}-on-${backend}`, MISSING, MARK_VM, [
      FILES,
      AT_PATH,
      `const { runtime } = call;\n${AT_PATH.replace("needs)", `${kept})`)}`,
    ]);
  }),
);

const uncheckedSyntax = FILE_CALLS.map(({ name }) =>
  fault(
    `${name}-skips-the-path-check`,
    "malformed-path-is-refused",
    before(
      FILES,
      MALFORMED,
      `if (target === "ParentComponent" && call.name === "${name}" && index === ${name === "rename" ? 1 : 0})
        return { mount: "default", path: text.split("/") };`,
    ),
  ),
);

const syntaxRules = Object.entries({
  "dot-component": 'if (component === ".") return "DotComponent";',
  "nul-in-a-path": 'if (component.includes("\\0")) return "ContainsNul";',
  backslash: 'if (component.includes("\\\\")) return "BackslashSeparator";',
  "drive-prefix": 'if (DRIVE_PREFIX.test(component)) return "Absolute";',
}).map(([name, rule]) => fault(`${name}-is-accepted`, "malformed-path-is-refused", without(PATHS, rule)));

export default [
  ...skippedChecks,
  ...uncheckedSyntax,
  ...syntaxRules,
  fault("trailing-slash-is-dropped", "malformed-path-is-refused", [
    PATHS,
    'text.split("/")',
    'text.replace(/\\/$/, "").split("/")',
  ]),
  fault("absolute-path-is-taken-as-relative", "malformed-path-is-refused", [
    PATHS,
    'if (text.startsWith("/")) return "Absolute";',
    'if (text.startsWith("/")) return parsePath(text.slice(1));',
  ]),
  fault(
    "authority-is-checked-before-syntax",
    "syntax-precedes-authority",
    before(FILES, MALFORMED, "if (!call.runtime.invocation.grants.Filesystem) return null;"),
  ),
  fault("paths-are-normalised", "valid-path-arrives-unchanged", [
    PATHS,
    'text.split("/")',
    'text.normalize().split("/")',
  ]),
  fault("any-two-dots-are-refused", "valid-path-arrives-unchanged", [
    PATHS,
    'component === ".."',
    'component.includes("..")',
  ]),
  fault("entry-names-are-unchecked", "entry-names-are-checked", [FILES, "!listed.every(isEntryName)", "false"]),
  fault("entry-name-may-hold-a-slash", "entry-names-are-checked", without(PATHS, '!name.includes("/") && ')),
  fault(
    "denied-path_exists-is-false",
    "denial-hides-existence",
    onDenial('if (name === "path_exists") return absent;'),
  ),
  fault(
    "denial-depends-on-the-real-file",
    "denial-hides-existence",
    FILES_WITH_FS,
    after(
      FILES,
      AT_PATH,
      'if (authority.code && fs.existsSync(call.str(0).text)) throw errors.sandbox("existing file");',
    ),
  ),
  fault(
    "denial-looks-at-the-file-first",
    "denial-hides-existence",
    after(
      FILES,
      AT_PATH,
      `if (authority.code === "OperationNotGranted" && call.name === "read_lines") try {
        invocation.grants.Filesystem.roots()[0].adapter.metadata({ executionId: 1n, deadline: 1n, cancellation: {} }, ["f"], true);
      } catch {}`,
    ),
  ),
  fault("import-denial-tells-what-exists", "import-denial-hides-existence", [
    LINKER,
    'operation: "import" }',
    'operation: process.getBuiltinModule("node:fs").existsSync(specifier) ? "import" : "lookup" }',
  ]),
  fault("missing-file-is-a-denial", "not-found-only-inside-a-root", [
    "capabilities/projection.ts",
    "absent !== undefined) return absent;",
    "absent !== undefined) throw errors.sandbox(name);",
  ]),
  fault("mkdir-needs-write-too", "operations-suffice", [
    FILES,
    '"mkdir", 1, ["Create"]',
    '"mkdir", 1, ["Create", "Write"]',
  ]),
  fault("append-truncates", "operations-suffice", [
    FILES,
    'write(call, needs, "Append")',
    'write(call, needs, "Truncate")',
  ]),
  fault("any-one-operation-suffices", MISSING, [AUTHORIZE, "needed.every(", "needed.some("]),
  fault("import-implies-read", MISSING, [
    AUTHORIZE,
    "root.operations.includes(operation))",
    'root.operations.includes(operation) || (operation === "Read" && root.operations.includes("Import")))',
  ]),
  fault("a-checked-path-is-remembered", MISSING, [
    FILES,
    AT_PATH,
    `const seen = (call.runtime.seen ??= new Map());
     const authority = seen.get(call.str(0).text) ?? authorizePath(invocation.grants, yield* targetOf(call, 0), needs);
     if (!authority.code) seen.set(call.str(0).text, authority);`,
  ]),
  fault("truncating-is-not-writing", "upsert-needs-write-and-create", [
    FILES,
    "const result = yield* atPath(call, needs, {\n    body:",
    'const result = yield* atPath(call, content.bytes ? needs : ["Create"], {\n    body:',
  ]),
  fault("rename-skips-the-source-check", "rename-checks-both-mounts", [AUTHORIZE, 'source, ["Delete"]', "source, []"]),
  fault("rename-checks-create-on-the-source", "rename-checks-both-mounts", [
    AUTHORIZE,
    'authorizePath(grants, destination, ["Create"])',
    'from.root.operations.includes("Create") ? authorizePath(grants, destination, []) : authorizePath(grants, destination, ["Create"])',
  ]),
  fault("rename-always-replaces", "replacing-needs-delete rename-need-not-replace", [
    AUTHORIZE,
    'to.root.operations.includes("Delete")',
    "true",
  ]),
  fault("remove-falls-back-on-folders", "removal-is-not-widened", [
    FILES,
    "root.adapter.remove(context, path, kind)",
    '{ try { return root.adapter.remove(context, path, kind); } catch { return root.adapter.remove(context, path, "EmptyDirectory"); } }',
  ]),
  fault("listing-is-sorted-as-utf16", "file-results-are-the-adapters", [
    FILES,
    "names.sort(compareText)",
    "names.sort()",
  ]),
  fault("is_file-means-exists", "file-results-are-the-adapters", [FILES, 'found?.kind === "File"', "found !== null"]),
  fault(
    "mount-stands-in-for-a-resolver",
    "import-is-apart-from-read",
    before(
      LINKER,
      "const request = { importer:",
      "if (this.#grants.Filesystem && !this.#grants.ModuleResolver) return { id: specifier, bytes: Buffer.alloc(0) };",
    ),
  ),
  fault(
    "unsupported-resolution-is-false",
    "unsupported-resolution-fails-closed",
    onFailure('if (name === "is_dir" && result.error.failure.kind === "SecureResolutionUnsupported") return absent;'),
  ),
  fault(
    "unsupported-resolution-falls-back-on-the-path",
    "unsupported-resolution-fails-closed",
    onFailure(
      `if (name === "read_file" && result.error.failure.kind === "SecureResolutionUnsupported")
        return process.getBuiltinModule("node:fs").readFileSync("canary.txt");`,
    ),
  ),
  fault("unsupported-resolution-at-link-is-denied", "unsupported-resolution-at-link", [
    LINKER,
    'if (result.status === "failed") throw',
    'result.code ??= "ResourceNotGranted";\nif (result.error && result.error.failure.kind !== "SecureResolutionUnsupported") throw',
  ]),
  fault("only-first-and-last-mounts-work", "path-routes-to-its-mount", [
    MOUNTS,
    FIND_ROOT,
    "return [this.roots()[0], this.roots().at(-1)].find((root) => root?.mount === mount);",
  ]),
  fault("lone-mount-is-the-default", "bare-path-routes-to-default", [
    MOUNTS,
    FIND_ROOT,
    'return this.#roots.get(mount) ?? (mount === "default" && this.#roots.size === 1 ? this.roots()[0] : undefined);',
  ]),
  fault("mount-matches-a-prefix", "mount-names-match-exactly", [
    MOUNTS,
    FIND_ROOT,
    "return this.#roots.get(mount) ?? this.roots().find((root) => mount.startsWith(root.mount));",
  ]),
  fault("mount-ignores-case", "mount-names-match-exactly", [
    MOUNTS,
    FIND_ROOT,
    "return this.#roots.get(mount) ?? this.#roots.get(mount.toLowerCase());",
  ]),
  fault("operations-are-pooled", "operations-belong-to-their-mount", [
    AUTHORIZE,
    "root.operations.includes(operation))",
    "grants.Filesystem.roots().some((any) => any.operations.includes(operation)))",
  ]),
  fault("mount-name-may-have-33-bytes", "mount-names-are-validated", [PATHS, "{0,31}", "{0,32}"]),
  fault("later-mount-wins", "roots-are-validated", [MOUNTS, "this.#roots.has(root.mount)", "false"]),
  fault("symlink-policy-is-not-compared", "roots-are-validated", [
    MOUNTS,
    "root.adapter.symlinkPolicy !== root.symlinkPolicy",
    "false",
  ]),
  fault(
    "alias-may-have-other-operations",
    "shared-policy-id-means-alias",
    without(MOUNTS, " && one.operations.join() === other.operations.join()"),
  ),
];
