/** A command that confuses two roots, two words or two inputs, or reads more into a character than CAP 14 does. */
import { before, fault } from "../fault.ts";

const OPENS_EACH = 'mounts.map(({ name, path, operations }) => openRoot(name, path, operations, "DenyAll"))';
const AFTER_TERMINATOR = "rest: words.slice(token.index + 1)";
const ROUTES = "within(rootOf(wasRelative ? cwd : absolute), absolute)";
const BY_PREFIX = "key.startsWith(pattern.slice(0, -1))";

export default [
  fault("second-name-of-a-folder-is-an-alias", "cli-root-and-operations-pair", [
    "cli/safe.ts",
    OPENS_EACH,
    `${OPENS_EACH}.map((root, index, all) => ({ ...all[mounts.findIndex(({ path }) => path === mounts[index].path)], mount: root.mount }))`,
  ]),
  fault("inner-root-inherits-operations", "cli-root-and-operations-pair", [
    "cli/safe.ts",
    'openRoot(name, path, operations, "DenyAll")',
    'openRoot(name, path, mounts.filter((outer) => path.startsWith(outer.path + "/in")).flatMap((outer) => outer.operations).concat(operations), "DenyAll")',
  ]),
  fault("root-path-is-trimmed", "safe-option-grants", [
    "cli/options.ts",
    "return [name, value];",
    "return [name, value.trim()];",
  ]),
  fault("empty-operation-is-skipped", "cli-operation-names", [
    "cli/options.ts",
    'list.split(",")',
    'list.split(",").filter(Boolean)',
  ]),
  fault("terminator-takes-later-ones-with-it", "cli-option-terminator", [
    "cli/options.ts",
    AFTER_TERMINATOR,
    'rest: words.slice(token.index).filter((word) => word !== "--")',
  ]),
  fault("script-is-found-by-its-text", "cli-script-arguments", [
    "cli/options.ts",
    "rest: words.slice(token.index) }",
    "rest: words.slice(words.indexOf(token.value)) }",
  ]),
  fault("empty-script-starts-the-repl", "cli-failure-exit-code", [
    "cli/command.ts",
    "if (script === undefined)",
    "if (!script)",
  ]),
  fault(
    "repl-reopens-roots-after-a-failed-run",
    "repl-same-profile legacy-roots",
    [
      "cli/command.ts",
      "session.repl()",
      'session.repl(() => (profile === "safe" ? safeProfile(options) : legacyProfile()))',
    ],
    ["cli/session.ts", "repl(): number", "repl(rebuild): number"],
    before(
      "cli/session.ts",
      "if (endsRepl || atEnd) return code;",
      "if (compiled.ok && code !== 0) this.#request.capabilities = rebuild();",
    ),
  ),
  fault("relative-path-hops-to-another-root", "legacy-relative-paths", [
    "cli/legacy-files.ts",
    ROUTES,
    `${ROUTES} ?? (rootOf(cwd) ? within(rootOf(absolute), absolute) : null)`,
  ]),
  fault("name-that-begins-with-two-dots-is-outside", "legacy-relative-paths", [
    "cli/legacy-files.ts",
    "  return { mount: root.opened.mount,",
    '  if (components[root.components.length]?.startsWith("..")) return null;\n  return { mount: root.opened.mount,',
  ]),
  fault("zero-steps-means-no-limit", "cli-default-fuel", [
    "cli/budget.ts",
    "= BigInt(value);",
    "= BigInt(value) || 2n ** 63n;",
  ]),
  fault("allow-list-prefix-is-a-glob", "legacy-env-allow-list", [
    "cli/legacy.ts",
    BY_PREFIX,
    '[...pattern.slice(0, -1)].every((character, index) => character === key[index] || (character === "?" && index < key.length))',
  ]),
];
