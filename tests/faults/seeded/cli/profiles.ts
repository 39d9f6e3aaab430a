import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";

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
  fault(
    "cli-stdin-source-has-no-stdout",
    "safe-grants-stdout",
    withBackend,
    safe('!switches.has("--deny-stdout")', '!switches.has("--deny-stdout") && script !== "-"'),
  ),
  fault("cli-exit-always-granted", "safe-grants-nothing-else", safe('if (switches.has("--allow-exit")) ', "")),
  fault("cli-empty-environment-granted", "safe-grants-nothing-else", safe("if (envKeys.length > 0) ", "")),
  fault(
    "cli-vm-always-has-a-clock",
    "safe-grants-nothing-else",
    withBackend,
    safe(CLOCK, 'if (backend === "vm" || switches.has("--allow-clock"))'),
  ),
  fault(
    "cli-script-folder-mounted",
    "safe-grants-nothing-else",
    safe(
      BUILDER,
      `  if (mounts.length === 0) mounts.push({ name: "default", path: ".", operations: ["Metadata"] });\n${BUILDER}`,
    ),
  ),
  fault(
    "cli-repl-runs-as-legacy",
    "safe-grants-nothing-else",
    command(PROFILE, 'profile === "safe" && script !== undefined ? safeProfile(options)'),
  ),
  fault("cli-clock-in-milliseconds", "safe-option-grants", [
    "cli/adapters.ts",
    "nowUtc: unixNanos",
    "nowUtc: () => unixNanos() * 1000n",
  ]),
  fault("cli-empty-line-ends-input", "safe-option-grants", [
    "cli/adapters.ts",
    "    return line;",
    "    return line || null;",
  ]),
  fault(
    "cli-stdin-option-grants-clock",
    "safe-option-grants-one",
    safe(CLOCK, 'if (switches.has("--allow-clock") || switches.has("--allow-script-stdin"))'),
  ),
  fault(
    "cli-import-root-is-readable",
    "safe-option-grants-one",
    safe(
      BUILDER,
      `  for (const [name, path] of importRoots) mounts.push({ name, path, operations: ["Read"] });\n${BUILDER}`,
    ),
  ),
  fault(
    "cli-readable-mount-imports",
    "safe-option-grants-one",
    safe(BUILDER, `  for (const { name, path } of mounts) importRoots.set(name, path);\n${BUILDER}`),
  ),
  fault(
    "cli-deny-stdout-discards",
    "safe-deny-stdout",
    safe("builder.stdout(output);", "builder.stdout(output);\n  else builder.stdout({ ...output, writeAll() {} });"),
  ),
  fault(
    "cli-repl-ignores-deny-stdout",
    "safe-deny-stdout",
    withBackend,
    safe('!switches.has("--deny-stdout")', '!switches.has("--deny-stdout") || script === undefined'),
  ),
  fault(
    "cli-allow-env-is-a-prefix",
    "safe-allow-env-exact",
    safe(
      "snapshotOf(envKeys)",
      "snapshotOf(Object.keys(process.env).filter((key) => envKeys.some((listed) => key.startsWith(listed))))",
    ),
  ),
  fault("cli-empty-value-is-unset", "safe-allow-env-exact", [
    "cli/environment.ts",
    "Object.hasOwn(process.env, key)",
    "process.env[key]?.length && Object.hasOwn(process.env, key)",
  ]),
  fault(
    "cli-unset-key-warns",
    "safe-allow-env-exact",
    safe(
      BUILDER,
      `  for (const key of envKeys) if (!(key in process.env)) console.error("warning: unset", key);\n${BUILDER}`,
    ),
  ),
  fault(
    "cli-mounts-follow-links",
    "safe-mounts-deny-symlinks",
    safe('operations, "DenyAll")', 'operations, "FollowWithinRoot")'),
  ),
  fault(
    "cli-import-root-by-prefix",
    "safe-import-root",
    resolver(
      'roots.get(/^@([^/]+)/.exec(specifier)?.[1] ?? "")',
      '[...roots].find(([name]) => specifier.startsWith("@" + name))?.[1]',
    ),
  ),
  fault(
    "cli-import-falls-back-to-first-root",
    "safe-import-root",
    resolver('.exec(specifier)?.[1] ?? "")', ".exec(specifier)?.[1] ?? [...roots.keys()][0])"),
  ),
  fault(
    "cli-import-opened-by-name",
    "safe-import-root",
    safe(
      'handles.set(name, openRoot(name, path, ["Import"], "DenyAll").adapter)',
      'handles.set(name, { policyId: 1n, openFile: (_, names) => ({ readToEnd: () => require("node:fs").readFileSync([path, ...names].join("/")) }) })',
    ),
  ),
  fault("cli-path-looked-up-before-denial", "safe-no-system-call", [
    "capabilities/paths.ts",
    '  if (text === "") return "Empty";',
    '  if (text === "") return "Empty";\n  require("node:fs").existsSync(text);',
  ]),
  fault(
    "cli-legacy-canonicalizes-first",
    "denial-makes-no-system-call",
    files(TRANSLATE, `require("node:fs").existsSync(text);\n    ${TRANSLATE}`),
  ),
  fault(
    "cli-import-looked-up-before-denial",
    "denial-makes-no-system-call",
    resolver("covers: (specifier) => ", 'covers: (specifier) => require("node:fs").existsSync(specifier) || '),
  ),
  fault("cli-core-reads-a-debug-variable", "core-has-no-ambient-access", [
    "capabilities/paths.ts",
    'const DEFAULT_MOUNT = "default";',
    'const DEFAULT_MOUNT = process.env.DEBUG_MOUNT ?? "default";',
  ]),
  fault("cli-write-implies-create", "missing-operation-is-a-sandbox-error", [
    "cli/options.ts",
    'list.split(",")',
    'list.replace("write", "write,create").split(",")',
  ]),
  fault("cli-list-implies-metadata", "missing-operation-is-a-sandbox-error", [
    "cli/options.ts",
    'list.split(",")',
    'list.replace("list", "list,metadata").split(",")',
  ]),
  fault(
    "cli-first-mount-is-default",
    "bare-path-routes-to-default",
    safe(
      "new FilesystemCapability(roots)",
      'new FilesystemCapability(roots.some(({ mount }) => mount === "default") ? roots : [...roots, { ...roots[0], mount: "default" }])',
    ),
  ),
  fault(
    "cli-paths-normalized",
    "malformed-path-is-refused",
    safe(
      "new FilesystemCapability(roots)",
      'new FilesystemCapability(roots, (text) => parsePath(text.replace("/./", "/")))',
    ),
    safe("import { CapabilitySet,", "import { parsePath, CapabilitySet,"),
  ),

  fault("cli-legacy-has-no-exit", "legacy-grants", legacy("    .processExit(EXIT_POLICY_ID)\n", "")),
  fault(
    "cli-empty-allow-list-hides-all",
    "legacy-whole-environment",
    legacy("environment(patterns))", 'environment(process.env.TSUMUGI_ENV_ALLOW === "" ? [] : patterns))'),
  ),
  fault("cli-exact-key-is-a-prefix", "legacy-env-allow-list", legacy(": key === pattern", ": key.startsWith(pattern)")),
  fault(
    "cli-star-anywhere",
    "legacy-env-allow-list",
    legacy(
      'pattern.endsWith("*") ? key.startsWith(pattern.slice(0, -1))',
      'pattern.includes("*") ? key.startsWith(pattern.split("*")[0])',
    ),
  ),
  fault(
    "cli-listed-protected-key-exposed",
    "legacy-hides-protected-keys",
    [
      "cli/environment.ts",
      "!isProtected(key))",
      '!isProtected(key) || process.env.TSUMUGI_ENV_ALLOW?.split(",").includes(key))',
    ],
    ["cli/environment.ts", '"Sensitive" as const', '"Secret" as const'],
  ),
  fault(
    "cli-unrestricted-stops-at-working-folder",
    "legacy-unrestricted-files",
    files("(wasRelative && within(working, absolute)) || within(everything, absolute)", "within(working, absolute)"),
  ),
  fault(
    "cli-only-two-roots-work",
    "legacy-roots",
    files(
      "const longestFirst = roots.toSorted",
      "const longestFirst = [roots[0], roots.at(-1)].filter(Boolean).toSorted",
    ),
  ),
  fault(
    "cli-root-is-a-text-prefix",
    "legacy-outside-roots",
    files("name === components[index]", "components[index]?.startsWith(name)"),
  ),
  fault(
    "cli-absent-outside-path-is-malformed",
    "legacy-outside-roots",
    files(
      "=> within(rootOf(wasRelative ? cwd : absolute), absolute)",
      '=> within(rootOf(wasRelative ? cwd : absolute), absolute) ?? (require("node:fs").existsSync(absolute) ? null : "Empty")',
    ),
  ),
  fault(
    "cli-roots-numbered-after-sorting",
    "legacy-mount-names",
    files("absolutes.map((absolute, index)", "absolutes.toSorted().map((absolute, index)"),
  ),
  fault(
    "cli-first-of-many-roots-is-default",
    "legacy-mount-names",
    files("mounts.length === 1 ? mounts.map", "mounts.length > 0 ? mounts.slice(0, 1).map"),
  ),
  fault(
    "cli-first-matching-root-wins",
    "legacy-longest-root",
    files(ROOT_OF, "roots.find((root) => within(root, absolute))"),
  ),
  fault("cli-equal-roots-compared-as-written", "legacy-equal-roots", files("new Set(absolutes)", "new Set(paths)")),
  fault(
    "cli-relative-path-routed-as-absolute",
    "legacy-relative-paths",
    files("rootOf(wasRelative ? cwd : absolute)", "rootOf(absolute)"),
  ),
  fault(
    "cli-relative-path-taken-from-the-root",
    "legacy-relative-paths",
    files(
      "=> within(rootOf(wasRelative ? cwd : absolute), absolute)",
      "=> { const found = within(rootOf(wasRelative ? cwd : absolute), absolute); return found && wasRelative ? { ...found, path: componentsOf(absolute.slice(cwd.length)) } : found; }",
    ),
  ),
  fault(
    "cli-empty-entry-is-the-working-folder",
    "legacy-never-fails-open",
    legacy(".flatMap((entry) => entry.trim() || [])", ""),
  ),
  fault(
    "cli-only-commas-is-unrestricted",
    "legacy-never-fails-open",
    legacy("roots ? sandboxed", "roots?.length ? sandboxed"),
  ),
  fault(
    "cli-empty-variable-does-not-warn",
    "legacy-warnings",
    legacy("  report(`警告", "  if (value === undefined) report(`警告"),
  ),
  fault(
    "cli-warns-on-each-path",
    "legacy-warnings",
    files(
      "(wasRelative && within(working, absolute)) ||",
      'console.error("warning: no sandbox") || (wasRelative && within(working, absolute)) ||',
    ),
  ),
  fault(
    "cli-one-warning-for-both",
    "legacy-warnings",
    legacy("  report(`警告", "  globalThis.warned ??= report(`警告"),
    legacy("`);\n  return undefined;", "`) ?? true;\n  return undefined;"),
  ),
  fault("cli-repl-warns-on-each-input", "legacy-warnings", [
    "cli/session.ts",
    "      pending = Buffer.alloc(0);",
    '      pending = Buffer.alloc(0);\n      if (!process.env.TSUMUGI_SANDBOX) report("warning: no sandbox");',
  ]),

  fault(
    "cli-old-variable-selects-legacy",
    "release-default-profile",
    command('release === "n" ?', 'release === "n" && !process.env.TSUMUGI_SANDBOX ?'),
  ),
  fault(
    "cli-previous-release-defaults-to-safe",
    "release-default-profile",
    command('release === "n" ? "safe" : "legacy"', '"safe"'),
  ),
  fault(
    "cli-previous-release-ignores-safe",
    "release-other-profile",
    command(PROFILE, 'profile === "safe" && release === "n" ? safeProfile(options)'),
  ),
  fault(
    "cli-no-deprecation-warning",
    "release-deprecation-warning",
    command('if (release === "n-1" &&', "if (false &&"),
  ),

  fault(
    "cli-allow-list-grants-under-safe",
    "old-variables-grant-nothing",
    safe(
      BUILDER,
      `  if (envKeys.length > 0) envKeys.push(...(process.env.TSUMUGI_ENV_ALLOW?.split(",") ?? []));\n${BUILDER}`,
    ),
  ),
  fault(
    "cli-allow-list-narrows-safe",
    "old-variables-limit-nothing",
    safe(
      "snapshotOf(envKeys)",
      "snapshotOf(envKeys.filter((key) => process.env.TSUMUGI_ENV_ALLOW?.includes(key) ?? true))",
    ),
  ),
  fault(
    "cli-legacy-built-under-safe",
    "old-variables-limit-nothing",
    command(
      "  const capabilities =",
      '  if (process.env.TSUMUGI_SANDBOX && profile === "safe") legacyProfile();\n  const capabilities =',
    ),
  ),
  fault("cli-vm-does-not-warn", "cli-vm-warning", command('if (backend === "vm") report', "if (false) report")),
] satisfies Fault[];
