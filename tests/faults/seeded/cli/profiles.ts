import type { Edit, Fault } from "../../patch.ts";

function faultsOf(requirement: string): (name: string, clause: string, ...edits: Edit[]) => Fault {
  return (name, clause, ...edits) => ({
    name: `cli-${name}`,
    requirements: [requirement],
    clauses: [clause],
    edits,
    surface: "cli",
  });
}

const [ofSafe, ofLegacy, ofRelease, ofVariables] = ["23", "24", "25", "26"].map((number) =>
  faultsOf(`CAP-AT-${number}`),
);

const inFile =
  (file: string) =>
  (find: string, replace: string): Edit => [`cli/${file}.ts`, find, replace];
const [safe, legacy, files, command, resolver] = ["safe", "legacy", "legacy-files", "command", "resolver"].map(inFile);

const BUILDER = "  const builder =";
const PROFILE = 'profile === "safe" ? safeProfile(options)';
const CLOCK = 'if (switches.has("--allow-clock"))';
const ROOT_OF = "longestFirst.find((root) => within(root, absolute))";
const TRANSLATE = 'return text.includes("\\0")';
const withBackend = safe("{ switches,", "{ backend, script, switches,");

export default [
  ofSafe(
    "stdin-source-has-no-stdout",
    "safe-grants-stdout",
    withBackend,
    safe('!switches.has("--deny-stdout")', '!switches.has("--deny-stdout") && script !== "-"'),
  ),
  ofSafe("exit-always-granted", "safe-grants-nothing-else", safe('if (switches.has("--allow-exit")) ', "")),
  ofSafe("empty-environment-granted", "safe-grants-nothing-else", safe("if (envKeys.length > 0) ", "")),
  ofSafe(
    "vm-always-has-a-clock",
    "safe-grants-nothing-else",
    withBackend,
    safe(CLOCK, 'if (backend === "vm" || switches.has("--allow-clock"))'),
  ),
  ofSafe(
    "script-folder-mounted",
    "safe-grants-nothing-else",
    safe(
      BUILDER,
      `  if (mounts.length === 0) mounts.push({ name: "default", path: ".", operations: ["Metadata"] });\n${BUILDER}`,
    ),
  ),
  ofSafe(
    "repl-runs-as-legacy",
    "safe-grants-nothing-else",
    command(PROFILE, 'profile === "safe" && script !== undefined ? safeProfile(options)'),
  ),
  ofSafe("clock-in-milliseconds", "safe-option-grants", [
    "cli/adapters.ts",
    "nowUtc: unixNanos",
    "nowUtc: () => unixNanos() * 1000n",
  ]),
  ofSafe("empty-line-ends-input", "safe-option-grants", [
    "cli/adapters.ts",
    "    return line;",
    "    return line || null;",
  ]),
  ofSafe(
    "stdin-option-grants-clock",
    "safe-option-grants-one",
    safe(CLOCK, 'if (switches.has("--allow-clock") || switches.has("--allow-script-stdin"))'),
  ),
  ofSafe(
    "import-root-is-readable",
    "safe-option-grants-one",
    safe(
      BUILDER,
      `  for (const [name, path] of importRoots) mounts.push({ name, path, operations: ["Read"] });\n${BUILDER}`,
    ),
  ),
  ofSafe(
    "readable-mount-imports",
    "safe-option-grants-one",
    safe(BUILDER, `  for (const { name, path } of mounts) importRoots.set(name, path);\n${BUILDER}`),
  ),
  ofSafe(
    "deny-stdout-discards",
    "safe-deny-stdout",
    safe("builder.stdout(output);", "builder.stdout(output);\n  else builder.stdout({ ...output, writeAll() {} });"),
  ),
  ofSafe(
    "repl-ignores-deny-stdout",
    "safe-deny-stdout",
    withBackend,
    safe('!switches.has("--deny-stdout")', '!switches.has("--deny-stdout") || script === undefined'),
  ),
  ofSafe(
    "allow-env-is-a-prefix",
    "safe-allow-env-exact",
    safe(
      "snapshotOf(envKeys)",
      "snapshotOf(Object.keys(process.env).filter((key) => envKeys.some((listed) => key.startsWith(listed))))",
    ),
  ),
  ofSafe("empty-value-is-unset", "safe-allow-env-exact", [
    "cli/environment.ts",
    "Object.hasOwn(process.env, key)",
    "process.env[key]?.length && Object.hasOwn(process.env, key)",
  ]),
  ofSafe(
    "unset-key-warns",
    "safe-allow-env-exact",
    safe(
      BUILDER,
      `  for (const key of envKeys) if (!(key in process.env)) console.error("warning: unset", key);\n${BUILDER}`,
    ),
  ),
  ofSafe(
    "mounts-follow-links",
    "safe-mounts-deny-symlinks",
    safe('operations, "DenyAll")', 'operations, "FollowWithinRoot")'),
  ),
  ofSafe(
    "import-root-by-prefix",
    "safe-import-root",
    resolver(
      'roots.get(/^@([^/]+)/.exec(specifier)?.[1] ?? "")',
      '[...roots].find(([name]) => specifier.startsWith("@" + name))?.[1]',
    ),
  ),
  ofSafe(
    "import-falls-back-to-first-root",
    "safe-import-root",
    resolver('.exec(specifier)?.[1] ?? "")', ".exec(specifier)?.[1] ?? [...roots.keys()][0])"),
  ),
  ofSafe(
    "import-opened-by-name",
    "safe-import-root",
    safe(
      'handles.set(name, openRoot(name, path, ["Import"], "DenyAll").adapter)',
      'handles.set(name, { policyId: 1n, openFile: (_, names) => ({ readToEnd: () => require("node:fs").readFileSync([path, ...names].join("/")) }) })',
    ),
  ),
  ofSafe("path-looked-up-before-denial", "safe-no-system-call", [
    "capabilities/paths.ts",
    '  if (text === "") return "Empty";',
    '  if (text === "") return "Empty";\n  require("node:fs").existsSync(text);',
  ]),
  faultsOf("CAP-AT-12")(
    "legacy-canonicalizes-first",
    "denial-makes-no-system-call",
    files(TRANSLATE, `require("node:fs").existsSync(text);\n    ${TRANSLATE}`),
  ),
  faultsOf("CAP-AT-12")(
    "import-looked-up-before-denial",
    "denial-makes-no-system-call",
    resolver("covers: (specifier) => ", 'covers: (specifier) => require("node:fs").existsSync(specifier) || '),
  ),
  faultsOf("CAP-AT-27")("core-reads-a-debug-variable", "core-has-no-ambient-access", [
    "capabilities/paths.ts",
    'const DEFAULT_MOUNT = "default";',
    'const DEFAULT_MOUNT = process.env.DEBUG_MOUNT ?? "default";',
  ]),
  faultsOf("CAP-AT-13")("write-implies-create", "missing-operation-is-a-sandbox-error", [
    "cli/options.ts",
    'list.split(",")',
    'list.replace("write", "write,create").split(",")',
  ]),
  faultsOf("CAP-AT-13")("list-implies-metadata", "missing-operation-is-a-sandbox-error", [
    "cli/options.ts",
    'list.split(",")',
    'list.replace("list", "list,metadata").split(",")',
  ]),
  faultsOf("CAP-AT-29")(
    "first-mount-is-default",
    "bare-path-routes-to-default",
    safe(
      "new FilesystemCapability(roots)",
      'new FilesystemCapability(roots.some(({ mount }) => mount === "default") ? roots : [...roots, { ...roots[0], mount: "default" }])',
    ),
  ),
  faultsOf("CAP-AT-10")(
    "paths-normalized",
    "malformed-path-is-refused",
    safe(
      "new FilesystemCapability(roots)",
      'new FilesystemCapability(roots, (text) => parsePath(text.replace("/./", "/")))',
    ),
    safe("import { CapabilitySet,", "import { parsePath, CapabilitySet,"),
  ),

  ofLegacy("legacy-has-no-exit", "legacy-grants", legacy("    .processExit(EXIT_POLICY_ID)\n", "")),
  ofLegacy(
    "empty-allow-list-hides-all",
    "legacy-whole-environment",
    legacy("environment(patterns))", 'environment(process.env.TSUMUGI_ENV_ALLOW === "" ? [] : patterns))'),
  ),
  ofLegacy("exact-key-is-a-prefix", "legacy-env-allow-list", legacy(": key === pattern", ": key.startsWith(pattern)")),
  ofLegacy(
    "star-anywhere",
    "legacy-env-allow-list",
    legacy(
      'pattern.endsWith("*") ? key.startsWith(pattern.slice(0, -1))',
      'pattern.includes("*") ? key.startsWith(pattern.split("*")[0])',
    ),
  ),
  ofLegacy(
    "listed-protected-key-exposed",
    "legacy-hides-protected-keys",
    [
      "cli/environment.ts",
      "!isProtected(key))",
      '!isProtected(key) || process.env.TSUMUGI_ENV_ALLOW?.split(",").includes(key))',
    ],
    ["cli/environment.ts", '"Sensitive" as const', '"Secret" as const'],
  ),
  ofLegacy(
    "unrestricted-stops-at-working-folder",
    "legacy-unrestricted-files",
    files("(wasRelative && within(working, absolute)) || within(everything, absolute)", "within(working, absolute)"),
  ),
  ofLegacy(
    "only-two-roots-work",
    "legacy-roots",
    files(
      "const longestFirst = roots.toSorted",
      "const longestFirst = [roots[0], roots.at(-1)].filter(Boolean).toSorted",
    ),
  ),
  ofLegacy(
    "root-is-a-text-prefix",
    "legacy-outside-roots",
    files("name === components[index]", "components[index]?.startsWith(name)"),
  ),
  ofLegacy(
    "absent-outside-path-is-malformed",
    "legacy-outside-roots",
    files(
      "=> within(rootOf(wasRelative ? cwd : absolute), absolute)",
      '=> within(rootOf(wasRelative ? cwd : absolute), absolute) ?? (require("node:fs").existsSync(absolute) ? null : "Empty")',
    ),
  ),
  ofLegacy(
    "roots-numbered-after-sorting",
    "legacy-mount-names",
    files("absolutes.map((absolute, index)", "absolutes.toSorted().map((absolute, index)"),
  ),
  ofLegacy(
    "first-of-many-roots-is-default",
    "legacy-mount-names",
    files("mounts.length === 1 ? mounts.map", "mounts.length > 0 ? mounts.slice(0, 1).map"),
  ),
  ofLegacy(
    "first-matching-root-wins",
    "legacy-longest-root",
    files(ROOT_OF, "roots.find((root) => within(root, absolute))"),
  ),
  ofLegacy("equal-roots-compared-as-written", "legacy-equal-roots", files("new Set(absolutes)", "new Set(paths)")),
  ofLegacy(
    "relative-path-routed-as-absolute",
    "legacy-relative-paths",
    files("rootOf(wasRelative ? cwd : absolute)", "rootOf(absolute)"),
  ),
  ofLegacy(
    "relative-path-taken-from-the-root",
    "legacy-relative-paths",
    files(
      "=> within(rootOf(wasRelative ? cwd : absolute), absolute)",
      "=> { const found = within(rootOf(wasRelative ? cwd : absolute), absolute); return found && wasRelative ? { ...found, path: componentsOf(absolute.slice(cwd.length)) } : found; }",
    ),
  ),
  ofLegacy(
    "empty-entry-is-the-working-folder",
    "legacy-never-fails-open",
    legacy(".flatMap((entry) => entry.trim() || [])", ""),
  ),
  ofLegacy(
    "only-commas-is-unrestricted",
    "legacy-never-fails-open",
    legacy("roots ? sandboxed", "roots?.length ? sandboxed"),
  ),
  ofLegacy(
    "empty-variable-does-not-warn",
    "legacy-warnings",
    legacy("  report(`警告", "  if (value === undefined) report(`警告"),
  ),
  ofLegacy(
    "warns-on-each-path",
    "legacy-warnings",
    files(
      "(wasRelative && within(working, absolute)) ||",
      'console.error("warning: no sandbox") || (wasRelative && within(working, absolute)) ||',
    ),
  ),
  ofLegacy(
    "one-warning-for-both",
    "legacy-warnings",
    legacy("  report(`警告", "  globalThis.warned ??= report(`警告"),
    legacy("`);\n  return undefined;", "`) ?? true;\n  return undefined;"),
  ),
  ofLegacy("repl-warns-on-each-input", "legacy-warnings", [
    "cli/session.ts",
    "      pending = Buffer.alloc(0);",
    '      pending = Buffer.alloc(0);\n      if (!process.env.TSUMUGI_SANDBOX) report("warning: no sandbox");',
  ]),

  ofRelease(
    "old-variable-selects-legacy",
    "release-default-profile",
    command('release === "n" ?', 'release === "n" && !process.env.TSUMUGI_SANDBOX ?'),
  ),
  ofRelease(
    "previous-release-defaults-to-safe",
    "release-default-profile",
    command('release === "n" ? "safe" : "legacy"', '"safe"'),
  ),
  ofRelease(
    "previous-release-ignores-safe",
    "release-other-profile",
    command(PROFILE, 'profile === "safe" && release === "n" ? safeProfile(options)'),
  ),
  ofRelease(
    "no-deprecation-warning",
    "release-deprecation-warning",
    command('if (release === "n-1" &&', "if (false &&"),
  ),

  ofVariables(
    "allow-list-grants-under-safe",
    "old-variables-grant-nothing",
    safe(
      BUILDER,
      `  if (envKeys.length > 0) envKeys.push(...(process.env.TSUMUGI_ENV_ALLOW?.split(",") ?? []));\n${BUILDER}`,
    ),
  ),
  ofVariables(
    "allow-list-narrows-safe",
    "old-variables-limit-nothing",
    safe(
      "snapshotOf(envKeys)",
      "snapshotOf(envKeys.filter((key) => process.env.TSUMUGI_ENV_ALLOW?.includes(key) ?? true))",
    ),
  ),
  ofVariables(
    "legacy-built-under-safe",
    "old-variables-limit-nothing",
    command(
      "  const capabilities =",
      '  if (process.env.TSUMUGI_SANDBOX && profile === "safe") legacyProfile();\n  const capabilities =',
    ),
  ),
  faultsOf("TM-AT-17")(
    "vm-does-not-warn",
    "cli-vm-warning",
    command('if (backend === "vm") report', "if (false) report"),
  ),
] satisfies Fault[];
