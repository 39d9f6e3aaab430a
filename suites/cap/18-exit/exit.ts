/** CAP-AT-18: `exit` ends the execution, never the process. */

import { MODULE } from "../../../harness/catalog/operations.ts";
import { SITES_AND_TOP } from "../../../harness/catalog/sites.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, exited, runtimeError } from "../../../harness/rows/outcomes.ts";
import type { OutcomePattern } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const grant = { exit: true, stdout: true };
const around = (call: string): string => lines('print("before")', call, 'print("after")');

const valid = ["", "0", "1", "2", "70", "127", "128", "130", "255"].map(
  (code): Entry => ({
    name: `code-${code || "omitted"}`,
    clause: "exit-is-an-outcome",
    grant,
    script: around(`exit(${code})`),
    expect: { outcome: exited(Number(code)), stdout: "before\n" },
    cli: ["", "255"].includes(code),
  }),
);

const OUT_OF_RANGE = ["-1", "256", "257", "-256", "65536", "4294967296", "4294967297", "9223372036854775807"];
const NOT_INT = { float: "1.0", string: '"1"', bool: "true", null: "null" };

function invalid(name: string, code: string, kind: string): Entry {
  return {
    name,
    clause: "exit-code-is-checked",
    twin: "code-255",
    grant,
    script: lines(attempt(`exit(${code})`), `exit(${code})`),
    expect: { outcome: runtimeError(kind), stdout: `${kind}\n` },
    cli: ["-1", "256"].includes(code),
  };
}

const uncatchable = Object.entries(SITES_AND_TOP).map(
  ([site, wrap]): Entry => ({
    name: `through-try/${site}`,
    clause: "exit-is-not-catchable",
    grant,
    script: around(attempt(attempt(lines(wrap("exit(3)"), 'print("went on")')))),
    expect: { outcome: exited(3), stdout: "before\n" },
    cli: site === "map",
  }),
);

function ungranted(name: string, call: string, outcome: OutcomePattern[]): Entry {
  return {
    name,
    clause: "no-exit-is-a-capability-error",
    twin: "code-255",
    without: "exit",
    script: around(call),
    expect: { outcome, stdout: "before\n" },
    cli: name === "denied-0",
  };
}

export default cases("CAP-AT-18", [
  ...valid,
  ...OUT_OF_RANGE.map((code) => invalid(`code-${code.replace("-", "minus-")}`, code, "argument")),
  ...Object.entries(NOT_INT).map(([type, code]) => invalid(`code-${type}`, code, "builtin_type")),
  ...uncatchable,
  {
    name: "from-a-module",
    clause: "exit-is-not-catchable",
    grant: { ...grant, modules: { [MODULE]: attempt("exit(3)") } },
    script: around(`import "${MODULE}"`),
    expect: { outcome: exited(3), stdout: "before\n" },
  },
  {
    name: "host-runs-again",
    clause: "exit-is-an-outcome",
    before: [{ script: "exit(9)", grant, expect: { outcome: exited(9) } }],
    grant,
    script: 'print("again")',
    expect: { outcome: completed, stdout: "again\n" },
  },
  ...["", "0", "255"].map((code) =>
    ungranted(`denied-${code || "omitted"}`, `exit(${code})`, [runtimeError("capability")]),
  ),
  ungranted("denied-256", "exit(256)", [runtimeError("capability"), runtimeError("argument")]),
]);
