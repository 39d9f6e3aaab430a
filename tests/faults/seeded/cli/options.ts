import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";

const options = (find: string, replace: string): Edit => ["cli/options.ts", find, replace];
const session = (find: string, replace: string): Edit => ["cli/session.ts", find, replace];
const command = (find: string, replace: string): Edit => ["cli/command.ts", find, replace];

const SWITCH_CHECK = "for (const option of SWITCHES) requireDistinct(";
const PAIR = "[...new Set([...roots.keys(), ...operations.keys()])]";

export default [
  fault(
    "cli-vm-twice-refused",
    "cli-options-accepted",
    options(SWITCH_CHECK, 'for (const option of [...SWITCHES, "--vm"]) requireDistinct('),
  ),
  fault(
    "cli-profile-must-come-first",
    "cli-options-accepted",
    options("if (second !== undefined)", 'if (second !== undefined || [...given.keys()].indexOf("--profile") > 1)'),
  ),
  fault(
    "cli-vm-taken-from-arguments",
    "cli-script-arguments",
    options("rest.slice(1)", 'rest.slice(1).filter((word) => word !== "--vm")'),
  ),
  fault(
    "cli-empty-arguments-dropped",
    "cli-script-arguments",
    options("rest.slice(1)", "rest.slice(1).filter(Boolean)"),
  ),
  fault(
    "cli-terminator-dropped-after-script",
    "cli-script-arguments",
    options("rest.slice(1)", 'rest.slice(rest[1] === "--" ? 2 : 1)'),
  ),
  fault(
    "cli-switch-after-script-grants",
    "cli-script-arguments",
    options(
      "SWITCHES.filter((option) => given.has(option))",
      'SWITCHES.filter((option) => given.has(option) || (option === "--allow-clock" && words.includes(option)))',
    ),
  ),
  fault(
    "cli-terminator-ignored",
    "cli-option-terminator",
    options("return { given, rest: words.slice(token.index + 1) };", "return split(words.toSpliced(token.index, 1));"),
  ),
  fault(
    "cli-dash-starts-the-repl",
    "cli-stdin-source",
    command("if (script === undefined)", 'if (script === undefined || script === "-")'),
  ),
  fault(
    "cli-help-on-stderr",
    "cli-help-and-version",
    command('writeStdout(options === "--help"', 'report(options === "--help"'),
  ),
  fault(
    "cli-deny-stdout-may-repeat",
    "cli-repeated-option",
    options(SWITCH_CHECK, "for (const option of SWITCHES.slice(0, 3)) requireDistinct("),
  ),
  fault(
    "cli-same-profile-may-repeat",
    "cli-repeated-option",
    options("if (second !== undefined)", "if (second !== undefined && second !== profile)"),
  ),
  fault(
    "cli-only-adjacent-repeats-seen",
    "cli-repeated-option",
    options("values.indexOf(value) !== index", "values[index - 1] === value"),
  ),
  fault(
    "cli-last-import-root-wins",
    "cli-repeated-option",
    options(
      "pairs.map(([name]) => name)",
      'pairs.map(([name], index) => (option.startsWith("--fs") ? name : String(index)))',
    ),
  ),
  fault(
    "cli-usage-error-exits-2",
    "cli-unknown-option",
    command("cause === undefined ? 70 : 1;", "cause === undefined ? 70 : error instanceof UsageError ? 2 : 1;"),
  ),
  fault(
    "cli-usage-on-stdout",
    "cli-unknown-option",
    command("instanceof UsageError) report(", "instanceof UsageError) writeStdout("),
  ),
  fault(
    "cli-missing-value-ignored",
    "cli-unknown-option",
    options("WITH_VALUE.includes(option) && /^(--|$)/.test(value)", "WITH_VALUE.includes(option) && /^--/.test(value)"),
  ),
  fault(
    "cli-host-function-option",
    "cli-no-host-function-option",
    options('...WITH_VALUE, "--vm"]', '...WITH_VALUE, "--vm", "--allow-host-function"]'),
  ),
  fault(
    "cli-bad-word-is-reworded",
    "cli-utf8-wording",
    command("コマンドライン引数はUTF-8で指定してください", "not UTF-8"),
  ),
  fault("cli-arguments-decoded-lossily", "cli-utf8-arguments", command("if (suspect &&", "if (false && suspect &&")),
  fault(
    "cli-import-root-name-unchecked",
    "cli-mount-name",
    options("!isMountName(name))", '(option.startsWith("--fs") && !isMountName(name)))'),
  ),
  fault("cli-path-split-at-last-equals", "cli-mount-name", options("/^([^=]+)=(.+)$/s", "/^(.+)=([^=]+)$/s")),
  fault(
    "cli-fs-op-takes-import",
    "cli-operation-names",
    options("RUNTIME_OPERATIONS.find(", '[...RUNTIME_OPERATIONS, "Import" as const].find('),
  ),
  fault("cli-operations-without-root-ignored", "cli-root-and-operations-pair", options(PAIR, "[...roots.keys()]")),
  fault(
    "cli-root-without-operations-reads",
    "cli-root-and-operations-pair",
    options("operations.get(name)]", 'operations.get(name) ?? "read"]'),
  ),
  fault("cli-root-opened-on-each-use", "cli-root-opened-first", [
    "cli/adapters.ts",
    "adapter: openOsDirectory(path, policyId, symlinkPolicy)",
    `adapter: new Proxy(openOsDirectory(path, policyId, symlinkPolicy), {
      get: (first, key) => key === "openFile"
        ? (...rest) => openOsDirectory(path, policyId, symlinkPolicy).openFile(...rest)
        : key === "rename" ? (context, from, _, to, replace) => first.rename(context, from, first, to, replace)
        : typeof first[key] === "function" ? first[key].bind(first) : first[key] })`,
  ]),
  fault(
    "cli-legacy-ignores-deny-stdout",
    "cli-options-need-safe",
    options('option !== "--vm" &&', 'option !== "--vm" && option !== "--deny-stdout" &&'),
  ),
  fault(
    "cli-protected-key-dropped-quietly",
    "cli-protected-key",
    options("if (guarded) throw", "if (guarded && process.env[guarded]) throw"),
  ),
  fault("cli-protected-key-folds-case", "cli-protected-key", [
    "cli/environment.ts",
    "isProtectedKey(key, FOLDS_CASE)",
    "isProtectedKey(key, true)",
  ]),
  fault(
    "cli-repl-forgets-state",
    "repl-keeps-committed-state",
    session("compiled.script, this.#context, request", "compiled.script, this.#engine.createContext(), request"),
  ),
  fault(
    "cli-repl-ends-on-denied",
    "repl-survives-failures",
    session("endsRepl: code === 70", 'endsRepl: code === 70 || outcome.kind === "Denied"'),
  ),
  fault(
    "cli-repl-grants-only-first-input",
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
  fault("cli-repl-imports-from-working-folder", "repl-same-profile", [
    "cli/safe.ts",
    "  const builder =",
    '  if (process.argv.every((word) => !word.endsWith(".tsg"))) importRoots.set("default", ".");\n  const builder =',
  ]),
  fault(
    "cli-repl-drops-open-block",
    "repl-end-of-input",
    session("if (atEnd && pending.length === 0) return 0;", "if (atEnd) return 0;"),
  ),
  fault(
    "cli-compile-error-exits-0",
    "cli-failure-exit-code",
    session("return { code: 1, endsRepl: false };", "return { code: 0, endsRepl: false };"),
  ),
  fault("cli-script-decoded-lossily", "cli-failure-exit-code", ["cli/source.ts", "if (!isUtf8(bytes))", "if (false)"]),
  fault(
    "cli-frames-not-shown",
    "cli-error-format",
    session("report(describeOutcome(outcome))", 'report(describeOutcome(outcome).split("\\n")[0])'),
  ),
  fault("cli-exit-code-capped", "cli-exit-code", session("code: outcome.code,", "code: outcome.code & 127,")),
  fault(
    "cli-repl-ignores-exit",
    "cli-exit-code",
    session("code: outcome.code, endsRepl: true", "code: outcome.code, endsRepl: false"),
  ),
] satisfies Fault[];
