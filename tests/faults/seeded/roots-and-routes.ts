/** Mounts, links and the command's profiles go wrong where two settings meet, or for one spelling. */
import { after, before, fault } from "../fault.ts";

const [FILES, MOUNTS, WALK] = ["builtins/files.ts", "capabilities/filesystem.ts", "os/walk.ts"];
const [COMMAND, LEGACY, ROUTING, RESOLVER] = ["command", "legacy", "legacy-files", "resolver"].map(
  (name) => `cli/${name}.ts`,
) as [string, string, string, string];

const RENAME_STEP = "      perform: ({ from, to, replace }, open) =>\n        open.step(";
const READ_TARGET = "    const target = readlinkSync(link);";
const SPLIT_TARGET = "    const names = components(target);";
const WARNING = "  report(`警告: $";

/** Answers a rename without its adapter when `condition` holds. */
function renameAnswers(condition: string, answer: string): [string, string, string] {
  return [
    FILES,
    RENAME_STEP,
    `      perform: ({ from, to, replace }, open) =>\n        ${condition} ? (function* () { ${answer} })() : open.step(`,
  ];
}

const renames = [
  fault(
    "rename-into-itself-ignores-the-mount",
    "rename-checks-both-mounts",
    renameAnswers('to.path.join("/").startsWith(from.path.join("/") + "/") && from.root !== to.root', "return null;"),
  ),
  fault(
    "rename-that-changes-only-case-is-skipped",
    "rename-checks-both-mounts",
    renameAnswers(
      "from.root === to.root && from.path.join() !== to.path.join() && from.path.join().toLowerCase() === to.path.join().toLowerCase()",
      "return true;",
    ),
  ),
];

const roots = [
  fault("symlink-policies-are-compared-as-a-switch", "roots-are-validated", [
    MOUNTS,
    "root.adapter.symlinkPolicy !== root.symlinkPolicy",
    '(root.adapter.symlinkPolicy === "DenyAll") !== (root.symlinkPolicy === "DenyAll")',
  ]),
  fault("adapters-policy-id-is-compared-by-its-low-half", "roots-are-validated", [
    MOUNTS,
    "root.adapter.policyId !== root.policyId",
    "BigInt.asUintN(64, root.adapter.policyId) !== BigInt.asUintN(64, root.policyId)",
  ]),
  fault("policy-ids-of-roots-are-compared-as-floats", "roots-are-validated", [
    MOUNTS,
    "policyId === root.policyId",
    "Number(policyId) === Number(root.policyId)",
  ]),
  fault("alias-may-differ-in-import", "shared-policy-id-means-alias", [
    MOUNTS,
    "one.operations.join() === other.operations.join()",
    'one.operations.join().replace(",Import", "") === other.operations.join().replace(",Import", "")',
  ]),
];

const links = [
  fault(
    "link-met-twice-is-a-loop",
    "inner-links-are-followed",
    after(WALK, "  #links = 0;", "readonly #seen = new Set<number>();"),
    before(
      WALK,
      "        viaLink ||= isLast;",
      'if (this.#seen.has(entry.stats.ino)) throw refusal("symlink_loop");\nthis.#seen.add(entry.stats.ino);',
    ),
  ),
  fault("link-target-is-cut-at-255-bytes", "inner-links-are-followed", [
    WALK,
    READ_TARGET,
    "const target = readlinkSync(link).slice(0, 255);",
  ]),
  fault(
    "target-that-begins-with-two-dots-leaves-the-top",
    "inner-links-are-followed",
    after(
      WALK,
      SPLIT_TARGET,
      'if (this.#trail.length === 0 && names[0]?.startsWith("..")) throw refusal("symlink_refused");',
    ),
  ),
  fault("link-target-is-trimmed", "inner-links-are-followed", [
    WALK,
    SPLIT_TARGET,
    "const names = components(target.trim());",
  ]),
];

const unsupported = fault(
  "unsupported-resolution-closes-every-mount",
  "unsupported-resolution-fails-closed",
  before(FILES, "function* targetOf(", "const insecure = new WeakMap<object, unknown>();"),
  [
    FILES,
    "resource, request, ...operation } as const;",
    `resource, request, ...operation,
    *perform(granted: GrantedPath, open: OpenCall): Task<Result> {
      if (insecure.has(invocation)) throw insecure.get(invocation);
      try {
        return yield* operation.perform(granted, open);
      } catch (error) {
        if (JSON.stringify(error).toLowerCase().includes("unsupported")) insecure.set(invocation, error);
        throw error;
      }
    } } as const;`,
  ],
);

const imports = [
  fault(
    "default-mount-serves-bare-imports",
    "safe-import-root",
    after(
      "cli/safe.ts",
      "    const handles = new Map<string, DirectoryHandle>();",
      'for (const { name, path } of mounts) if (name === "default") handles.set(name, openRoot(name, path, ["Import"], "DenyAll").adapter);',
    ),
    [RESOLVER, '.exec(specifier)?.[1] ?? "")', '.exec(specifier)?.[1] ?? "default")'],
  ),
  fault(
    "legacy-imports-from-a-working-folder-in-no-root",
    "legacy-outside-roots",
    [LEGACY, "input, output }", "input, openRoot, output }"],
    before(LEGACY, "import { report }", 'import { importResolver } from "./resolver.ts";'),
    before(
      LEGACY,
      "    .stdin(input)",
      `.moduleResolver({
      ...importResolver(new Map()),
      covers: (specifier) => /^\\w/.test(specifier),
      resolve: (context, request) =>
        importResolver(new Map([["here", openRoot("here", ".", ["Import"], "DenyAll").adapter]]))
          .resolve(context, { ...request, specifier: "@here/" + request.specifier }),
    })`,
    ),
  ),
  fault(
    "module-may-import-its-neighbour",
    "safe-import-root",
    [RESOLVER, "rootOf(specifier) !== undefined", "/^[\\w.]/.test(specifier) || rootOf(specifier) !== undefined"],
    [
      RESOLVER,
      "resolve(context, { specifier }) {",
      `resolve(context, { importer, specifier: written }) {
      const isRelative = importer && !written.startsWith("@");
      const specifier = isRelative ? importer.replace(/[^/]*$/, "") + written.replace(/^\\.\\//, "") : written;`,
    ],
  ),
  fault("cli-empty-module-gives-an-empty-chunk", "safe-import-root", [
    RESOLVER,
    "chunk.length > 0 ? chunk : null",
    "chunk.length > 0 || offset === 0 ? chunk : null",
  ]),
];

const profiles = [
  fault("unset-sandbox-lifts-the-allow-list", "legacy-env-allow-list", [
    LEGACY,
    "environment(environment(patterns))",
    "environment(environment(roots && patterns))",
  ]),
  fault("legacy-candidate-is-parsed-as-a-script-path", "legacy-longest-root", [
    ROUTING,
    "  return { mount: root.opened.mount, path: components.slice(root.components.length) };",
    `const path = components.slice(root.components.length);
  const parsed = path[0]?.startsWith("@") ? parsePath(path.join("/")) : { mount: root.opened.mount, path };
  return typeof parsed === "string" ? null : parsed;`,
  ]),
  fault("legacy-backslash-separates-everywhere", "legacy-longest-root", [
    ROUTING,
    "route(resolve(cwd, text),",
    'route(resolve(cwd, text.replaceAll("\\\\", "/")),',
  ]),
  fault("legacy-root-drops-its-way-up", "legacy-mount-names", [
    ROUTING,
    "paths.map((path) => resolve(cwd, path))",
    'paths.map((path) => resolve(cwd, path.replaceAll("../", "")))',
  ]),
  fault(
    "legacy-skips-a-missing-root-among-others",
    "legacy-mount-names",
    before(LEGACY, "import { CapabilitySet,", 'import { existsSync } from "node:fs";'),
    [LEGACY, "sandboxedFilesystem(roots)", "sandboxedFilesystem(roots.filter((root) => existsSync(root)))"],
  ),
  fault(
    "legacy-makes-a-missing-root",
    "legacy-never-fails-open",
    before(ROUTING, "import { isAbsolute,", 'import { existsSync, mkdirSync } from "node:fs";'),
    before(
      ROUTING,
      "  const roots = absolutes.map(",
      "for (const root of absolutes) if (!existsSync(root)) mkdirSync(root);",
    ),
  ),
  fault(
    "legacy-root-that-is-a-file-grants-its-folder",
    "legacy-never-fails-open",
    before(ROUTING, "import { isAbsolute,", 'import { statSync } from "node:fs";'),
    [
      ROUTING,
      ", absolute));\n  const longestFirst",
      ', statSync(absolute).isFile() ? resolve(absolute, "..") : absolute));\n  const longestFirst',
    ],
  ),
  fault("vm-warning-stands-in-for-the-legacy-ones", "legacy-warnings", [
    LEGACY,
    WARNING,
    `if (!process.argv.includes("--vm")) ${WARNING}`,
  ]),
  fault("stdin-source-gets-no-legacy-warning", "legacy-warnings", [
    LEGACY,
    WARNING,
    `if (!process.argv.includes("-")) ${WARNING}`,
  ]),
  fault("default-legacy-profile-gives-no-security-warning", "legacy-warnings", [
    LEGACY,
    WARNING,
    `if (process.argv.includes("--profile")) ${WARNING}`,
  ]),
  fault("repl-gives-no-deprecation-warning", "release-deprecation-warning", [
    COMMAND,
    'release === "n-1" && profile === "legacy"',
    'release === "n-1" && profile === "legacy" && script !== undefined',
  ]),
  fault("vm-option-drops-the-options-before-it", "cli-options-accepted", [
    "cli/options.ts",
    "    given.set(option,",
    '    if (option === "--vm") given.clear();\n    given.set(option,',
  ]),
];

export default [...renames, ...roots, ...links, unsupported, ...imports, ...profiles];
