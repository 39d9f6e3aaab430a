/** The command looks in the wrong place, or keeps a rule only in one mode or on a short command line. */
import { after, before, fault } from "../fault.ts";
import type { Edit } from "../patch.ts";

const withFs = (file: string, anchor: string): Edit => before(file, anchor, 'import * as fs from "node:fs";');
const RESOLVER_FS = withFs("cli/resolver.ts", 'import { policyIdOf } from "./adapters.ts";');

/** The resolver reads `path` by name wherever `condition` holds. */
function readsInstead(path: string, condition = "fs.existsSync(path)"): Edit[] {
  const read = 'return { id: specifier, source: sourceOf(fs.readFileSync(path)), classification: "Public" };';
  return [
    RESOLVER_FS,
    before("cli/resolver.ts", "      const file = root.openFile(", `const path = ${path};\nif (${condition}) ${read}`),
  ];
}

const OPENS_IMPORT_ROOT = 'openRoot(name, path, ["Import"], "DenyAll")';

export default [
  fault("module-in-the-working-folder-wins", "safe-import-root", ...readsInstead('target.path.join("/")')),
  fault(
    "module-beside-a-distant-script-wins",
    "safe-import-root",
    ...readsInstead(
      '(process.argv.find((word) => word.endsWith("/main.tsg")) ?? "/none/main.tsg").slice(0, -8) + specifier',
    ),
  ),
  fault(
    "module-with-an-odd-real-path-is-read-by-name",
    "safe-import-root",
    ...readsInstead(
      '"../" + specifier.slice(1)',
      'fs.existsSync(path) && fs.realpathSync.native(path).includes("\\ufffd")',
    ),
  ),
  fault("import-root-takes-the-mounts-folder", "safe-import-root", [
    "cli/safe.ts",
    OPENS_IMPORT_ROOT,
    OPENS_IMPORT_ROOT.replace("path", "mounts.find((mount) => mount.name === name)?.path ?? path"),
  ]),
  fault("import-roots-follow-inner-links", "safe-mounts-deny-symlinks", [
    "cli/safe.ts",
    OPENS_IMPORT_ROOT,
    OPENS_IMPORT_ROOT.replace("DenyAll", "FollowWithinRoot"),
  ]),
  fault("sandbox-variable-removes-the-resolver", "old-variables-limit-nothing", [
    "cli/safe.ts",
    "importRoots.size > 0",
    "importRoots.size > 0 && !process.env.TSUMUGI_SANDBOX",
  ]),
  fault("allow-env-also-takes-lower-case", "safe-option-grants", [
    "cli/environment.ts",
    "process.env[key] ?? ",
    "process.env[key.toLowerCase()] ?? process.env[key] ?? ",
  ]),
  fault(
    "resolver-remembers-a-missing-module",
    "repl-same-profile",
    before("cli/resolver.ts", "export function importResolver(", "const missing = new Set();"),
    before(
      "cli/resolver.ts",
      "      const file = root.openFile(",
      "if (missing.has(specifier)) throw AdapterError.notFound();\nmissing.add(specifier);",
    ),
    after("cli/resolver.ts", "      try {", "missing.delete(specifier);"),
  ),
  fault("repl-builds-the-profile-for-each-input", "repl-same-profile", [
    "cli/command.ts",
    "{ capabilities, arguments",
    '{ get capabilities() { return profile === "safe" ? safeProfile(options) : capabilities; }, arguments',
  ]),
  fault("repl-builds-legacy-for-each-input", "legacy-working-folder-is-held", [
    "cli/command.ts",
    "{ capabilities, arguments",
    '{ get capabilities() { return profile === "legacy" ? legacyProfile() : capabilities; }, arguments',
  ]),
  fault("repeats-are-sought-among-the-last-32", "cli-repeated-option", [
    "cli/options.ts",
    "values.indexOf(value) !== index",
    "values.indexOf(value, Math.max(0, index - 32)) !== index",
  ]),
  fault("only-256-keys-are-read", "safe-allow-env-exact", ["cli/safe.ts", "(envKeys))", "(envKeys.slice(0, 256)))"]),
  fault("legacy-variable-not-utf8-counts-as-unset", "legacy-never-fails-open", [
    "cli/legacy.ts",
    "const value = process.env[variable];",
    'const value = process.env[variable]?.includes("\\ufffd") ? "" : process.env[variable];',
  ]),
  fault("legacy-roots-are-numbered-in-sorted-order-when-many", "legacy-mount-names", [
    "cli/legacy-files.ts",
    "const roots = absolutes.map(",
    "const roots = (absolutes.length > 16 ? absolutes.toSorted() : absolutes).map(",
  ]),
];
