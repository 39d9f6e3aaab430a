import type { Edit, Fault } from "../../patch.ts";

function fault(name: string, clause: string, ...edits: Edit[]): Fault {
  return { name: `cli-${name}`, requirements: ["CAP-AT-23"], clauses: [clause], edits };
}

const options = (find: string, replace: string): Edit => ["cli/options.ts", find, replace];
const session = (find: string, replace: string): Edit => ["cli/session.ts", find, replace];
const command = (find: string, replace: string): Edit => ["cli/command.ts", find, replace];

const SWITCH_CHECK = "for (const option of SWITCHES) requireDistinct(";
const PAIR = "[...new Set([...roots.keys(), ...operations.keys()])]";

export default [
  fault(
    "vm-twice-refused",
    "cli-options-accepted",
    options(SWITCH_CHECK, 'for (const option of [...SWITCHES, "--vm"]) requireDistinct('),
  ),
  fault(
    "profile-must-come-first",
    "cli-options-accepted",
    options("if (second !== undefined)", 'if (second !== undefined || [...given.keys()].indexOf("--profile") > 1)'),
  ),
  fault(
    "vm-taken-from-arguments",
    "cli-script-arguments",
    options("rest.slice(1)", 'rest.slice(1).filter((word) => word !== "--vm")'),
  ),
  fault("empty-arguments-dropped", "cli-script-arguments", options("rest.slice(1)", "rest.slice(1).filter(Boolean)")),
  fault(
    "terminator-dropped-after-script",
    "cli-script-arguments",
    options("rest.slice(1)", 'rest.slice(rest[1] === "--" ? 2 : 1)'),
  ),
  fault(
    "switch-after-script-grants",
    "cli-script-arguments",
    options(
      "SWITCHES.filter((option) => given.has(option))",
      'SWITCHES.filter((option) => given.has(option) || (option === "--allow-clock" && words.includes(option)))',
    ),
  ),
  fault(
    "terminator-ignored",
    "cli-option-terminator",
    options("return { given, rest: words.slice(token.index + 1) };", "return split(words.toSpliced(token.index, 1));"),
  ),
  fault(
    "dash-starts-the-repl",
    "cli-stdin-source",
    command("if (script === undefined)", 'if (script === undefined || script === "-")'),
  ),
  fault(
    "help-on-stderr",
    "cli-help-and-version",
    command('writeStdout(options === "--help"', 'report(options === "--help"'),
  ),
  fault(
    "deny-stdout-may-repeat",
    "cli-repeated-option",
    options(SWITCH_CHECK, "for (const option of SWITCHES.slice(0, 3)) requireDistinct("),
  ),
  fault(
    "same-profile-may-repeat",
    "cli-repeated-option",
    options("if (second !== undefined)", "if (second !== undefined && second !== profile)"),
  ),
  fault(
    "only-adjacent-repeats-seen",
    "cli-repeated-option",
    options("values.indexOf(value) !== index", "values[index - 1] === value"),
  ),
  fault(
    "last-import-root-wins",
    "cli-repeated-option",
    options(
      "pairs.map(([name]) => name)",
      'pairs.map(([name], index) => (option.startsWith("--fs") ? name : String(index)))',
    ),
  ),
  fault(
    "usage-error-exits-2",
    "cli-unknown-option",
    command("cause === undefined ? 70 : 1;", "cause === undefined ? 70 : error instanceof UsageError ? 2 : 1;"),
  ),
  fault(
    "usage-on-stdout",
    "cli-unknown-option",
    command("instanceof UsageError) report(", "instanceof UsageError) writeStdout("),
  ),
  fault(
    "missing-value-ignored",
    "cli-unknown-option",
    options("WITH_VALUE.includes(option) && /^(--|$)/.test(value)", "WITH_VALUE.includes(option) && /^--/.test(value)"),
  ),
  fault(
    "host-function-option",
    "cli-no-host-function-option",
    options('...WITH_VALUE, "--vm"]', '...WITH_VALUE, "--vm", "--allow-host-function"]'),
  ),
  fault("arguments-decoded-lossily", "cli-utf8-arguments", command("if (suspect &&", "if (false && suspect &&")),
  fault(
    "import-root-name-unchecked",
    "cli-mount-name",
    options("!isMountName(name))", '(option.startsWith("--fs") && !isMountName(name)))'),
  ),
  fault("path-split-at-last-equals", "cli-mount-name", options("/^([^=]+)=(.+)$/s", "/^(.+)=([^=]+)$/s")),
  fault(
    "fs-op-takes-import",
    "cli-operation-names",
    options("RUNTIME_OPERATIONS.find(", '[...RUNTIME_OPERATIONS, "Import" as const].find('),
  ),
  fault("operations-without-root-ignored", "cli-root-and-operations-pair", options(PAIR, "[...roots.keys()]")),
  fault(
    "root-without-operations-reads",
    "cli-root-and-operations-pair",
    options("operations.get(name)]", 'operations.get(name) ?? "read"]'),
  ),
  fault("root-opened-on-each-use", "cli-root-opened-first", [
    "cli/adapters.ts",
    "adapter: openOsDirectory(path, policyId, symlinkPolicy)",
    `adapter: new Proxy(openOsDirectory(path, policyId, symlinkPolicy), {
      get: (first, key) => key === "openFile"
        ? (...rest) => openOsDirectory(path, policyId, symlinkPolicy).openFile(...rest)
        : key === "rename" ? (context, from, _, to, replace) => first.rename(context, from, first, to, replace)
        : typeof first[key] === "function" ? first[key].bind(first) : first[key] })`,
  ]),
  fault(
    "legacy-ignores-deny-stdout",
    "cli-options-need-safe",
    options('option !== "--vm" &&', 'option !== "--vm" && option !== "--deny-stdout" &&'),
  ),
  fault(
    "protected-key-dropped-quietly",
    "cli-protected-key",
    options("if (guarded) throw", "if (guarded && process.env[guarded]) throw"),
  ),
  fault("protected-key-folds-case", "cli-protected-key", [
    "cli/environment.ts",
    "isProtectedKey(key, FOLDS_CASE)",
    "isProtectedKey(key, true)",
  ]),
  fault(
    "repl-forgets-state",
    "repl-keeps-committed-state",
    session("compiled.script, this.#context, request", "compiled.script, this.#engine.createContext(), request"),
  ),
  fault(
    "repl-ends-on-denied",
    "repl-survives-failures",
    session("endsRepl: code === 70", 'endsRepl: code === 70 || outcome.kind === "Denied"'),
  ),
  fault(
    "repl-grants-only-first-input",
    "repl-same-profile",
    session(
      "executionId: ++this.#executions };",
      "executionId: ++this.#executions };\nthis.#request.capabilities = CapabilitySet.builder().stdout(output).build();",
    ),
    session(
      "import { decodeSource,",
      'import { CapabilitySet } from "../engine.ts";\nimport { output } from "./adapters.ts";\nimport { decodeSource,',
    ),
  ),
  fault("repl-imports-from-working-folder", "repl-same-profile", [
    "cli/safe.ts",
    "  const builder =",
    '  if (process.argv.every((word) => !word.endsWith(".tsg"))) importRoots.set("default", ".");\n  const builder =',
  ]),
  fault(
    "repl-drops-open-block",
    "repl-end-of-input",
    session("if (atEnd && pending.length === 0) return 0;", "if (atEnd) return 0;"),
  ),
  fault(
    "compile-error-exits-0",
    "cli-failure-exit-code",
    session("return { code: 1, endsRepl: false };", "return { code: 0, endsRepl: false };"),
  ),
  fault("script-decoded-lossily", "cli-failure-exit-code", ["cli/source.ts", "if (!isUtf8(bytes))", "if (false)"]),
  fault(
    "frames-not-shown",
    "cli-error-format",
    session("report(describeOutcome(outcome))", 'report(describeOutcome(outcome).split("\\n")[0])'),
  ),
  fault("exit-code-capped", "cli-exit-code", session("code: outcome.code,", "code: outcome.code & 127,")),
  fault(
    "repl-ignores-exit",
    "cli-exit-code",
    session("code: outcome.code, endsRepl: true", "code: outcome.code, endsRepl: false"),
  ),
] satisfies Fault[];
