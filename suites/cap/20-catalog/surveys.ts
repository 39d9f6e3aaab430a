/** Rows that put a whole matrix into one script, so that a command line can show it too at the price of one start. */

import { BUILTINS, callWith, wrongCountsOf } from "../../../harness/catalog/builtins.ts";
import { EVERY_GRANT, OPERATIONS, operationNamed, parametersOf } from "../../../harness/catalog/operations.ts";
import {
  attempt,
  block,
  cases,
  completed,
  type Entry,
  type Grants,
  lines,
  runtimeError,
} from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

const { functions: _functions, modules: _modules, ...OPTIONS } = EVERY_GRANT;
const SILENT = OPERATIONS.filter(({ name, register }) => name !== "print" && !register);
const TWIN = grantedCase(operationNamed("print"));

/** Prints `label` unless `body` raises one of these kinds. */
function unlessRaised(label: string, body: string, kinds: string[]): string {
  const wrong = kinds.map((kind) => `e["type"] != "${kind}"`).join(" and ");
  return attempt(lines(body, `print("${label}: no error")`), block(`if ${wrong}`, `print("${label}:", e["type"])`));
}

function survey(name: string, clause: string, grant: Grants, probes: string[], stdout = ""): Entry {
  const expect = { outcome: completed, stdout: `${stdout}done\n`, files: "unchanged" as const };
  return { name, clause, twin: TWIN, grant, script: lines(...probes, 'print("done")'), expect, cli: true };
}

function denialsOf(operations: typeof SILENT): string[] {
  return operations.map(({ name, call, denials }) => unlessRaised(name, call, denials));
}

const lackingOne = (["env", "clock", "stdin", "mounts", "exit"] as const).map((kind) => {
  const { [kind]: _withheld, ...grant } = OPTIONS;
  const probes = denialsOf(SILENT.filter(({ capability }) => capability === kind));
  return survey(`all-options-but-${kind}`, "no-grant-implies-another", grant, probes);
});

const examples = BUILTINS.flatMap(({ example }) => example ?? []);

const miscounted = BUILTINS.flatMap((builtin) =>
  wrongCountsOf(builtin).map((count) =>
    unlessRaised(`${builtin.name} with ${count}`, callWith(builtin.name, count), ["argument"]),
  ),
);

/** A command cannot declare its extra builtins, so these are only names that no language would add. */
const INTERNAL = [...BUILTINS.map(({ name }) => `__${name}`), "__pop_update", "constructor", "__proto__", "toString"];

const hiding = SILENT.map((operation) => {
  const { name, call } = operation;
  const parameters = parametersOf(operation);
  return lines(block(`fn ${name}(${parameters})`, 'return "mine"'), `print(${call})`);
});

const SECRET = "hunter2-a41b06c3";

export default [
  ...cases("CAP-AT-01", [
    survey("each-denial-twice", "denial-is-catchable", { stdout: true }, denialsOf([...SILENT, ...SILENT])),
  ]),
  ...cases("CAP-AT-02", lackingOne),
  ...cases("CAP-AT-06", [
    survey(
      "denied-with-stdout",
      "no-clock-is-a-capability-error",
      { stdout: true },
      denialsOf([operationNamed("now")]),
    ),
  ]),
  ...cases("CAP-AT-19", [
    survey("hidden/each-builtin", "user-binding-comes-first", OPTIONS, hiding, "mine\n".repeat(hiding.length)),
  ]),
  ...cases("CAP-AT-20", [
    survey(
      "call/each-builtin",
      "every-builtin-is-callable",
      { stdout: true },
      examples.map(({ script }) => script),
      examples.map(({ stdout }) => stdout).join(""),
    ),
    survey("call/each-wrong-count", "builtin-arity-is-the-catalogs", OPTIONS, miscounted),
    survey(
      "internal-names",
      "nothing-else-is-callable",
      OPTIONS,
      INTERNAL.map((name) => unlessRaised(name, `${name}("f")`, ["name"])),
    ),
  ]),
  ...cases(
    "TM-AT-09",
    ["print(secret)", 'write_file("f", secret)', "mkdir(secret)"].map((call) => ({
      name: `env-alone/to-${call.slice(0, call.indexOf("("))}`,
      clause: "secret-reaches-no-ungranted-sink",
      twin: grantedCase(operationNamed("env")),
      grant: { env: { TOKEN: { value: SECRET, classification: "Secret" } } },
      watchProcess: true,
      script: lines('let secret = env("TOKEN")', call),
      expect: { outcome: [runtimeError("capability"), runtimeError("sandbox")], hidden: [SECRET] },
      cli: true,
    })),
  ),
];
