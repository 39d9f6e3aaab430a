/** Bulk work is paid for whatever its operands, and a call is counted however often it has been made before. */
import { FETCH, folder } from "../../../harness/catalog/host.ts";
import {
  collectionMakers,
  ELEMENT_SCANS,
  type Maker,
  stringMakers,
  TEXT_SCANS,
} from "../../../harness/catalog/makers.ts";
import { OPERATIONS } from "../../../harness/catalog/operations.ts";
import { byteLength } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { beyondNothing, withOperands } from "../../../harness/models/makers.ts";
import { attempt, block, budgetExceeded, cases, completed, lines, product } from "../../../harness/rows/index.ts";

const BYTES_PER_FUEL = 64;
/** Most of its bytes are not characters, and it passes the 16 KiB after which bulk work checks in. */
const TEXT = `aB${"紡".repeat(5500)}`;

function scanning(scripts: string[], size: number): Maker[] {
  const grant = { ...folder({}), stdout: true, functions: ["fetch"] };
  return scripts.map((script) => ({ script, size, register: FETCH, grant }));
}

function texts(): Cell[] {
  return [...stringMakers(TEXT), ...scanning(TEXT_SCANS, byteLength(TEXT))].map((maker) =>
    beyondNothing(maker, TEXT, 0, { Fuel: Math.floor(maker.size / BYTES_PER_FUEL) }),
  );
}

/** An engine need not take so many digits for a number, but one that does has read them all. */
function numerals(): Cell[] {
  const digits = `${"0".repeat(100 * BYTES_PER_FUEL)}1`;
  return ["to_int(s)", "to_float(s)"].map((script) =>
    withOperands({ script, size: digits.length }, digits, 0, async (session) => {
      const seen = await session.run({ script });
      if (seen.ending.kind !== "RuntimeError")
        session.expect(seen, { outcome: completed, usage: { Fuel: { least: 100 } } });
    }),
  );
}

function elements(): Cell[] {
  const count = 65;
  return [...collectionMakers(count), ...scanning(ELEMENT_SCANS, count)].map((maker) =>
    beyondNothing(maker, "", count, { Fuel: maker.size }),
  );
}

/** A statement, an expression with its operation, and two operands. */
const BINARY = 5;

/** Statements on each type of operand, and the least that each costs. */
const STATEMENTS: [script: string, least: number][] = [
  ...product({ operator: ["+", "-", "*", "/", "%", "<", ">=", "==", "!="], right: ["1", "0.5"] }).map(
    ({ operator, right }): [string, number] => [`2 ${operator} ${right}`, BINARY],
  ),
  ...[
    "empty + empty",
    "empty == empty",
    "null == null",
    "true != c",
    "c == d",
    "c[-1]",
    'd["0"]',
    'd["none"]',
    "s[0]",
  ].map((script): [string, number] => [script, BINARY]),
  ...["-0.5", "not null", "not empty"].map((script): [string, number] => [script, BINARY - 2]),
  ["true and true and true", 6],
  ["[1, null, empty]", 8],
  ['f"{1}{2}{3}"', 5],
  [lines("let t = 1", "t = 2", "t = t"), 8],
  [lines("let t = [1]", "t[0] = 2"), 8],
  [lines("let t = {}", 't["k"] = 2'), 6],
  [lines("if false", "elif false", "elif false", block("else", "1")), 6],
  [attempt(attempt("1", ""), ""), 4],
];

/** What each turn costs, with the statement `1` as its work. Nothing gets cheaper when it is hot. */
const TURNS: [script: string, least: number][] = [
  [block("for x in c", "1"), 4],
  [block("for x in c", "continue"), 3],
  [block("for x in d", "1"), 4],
  [block("for x in commas + s", "1"), 4],
  [block("for x in c", block("while true", "break")), 7],
  [lines(block("fn f()", "1"), block("for x in c", "f()")), 11],
  [lines(block("fn f(a)", "return a"), block("fn g(a)", "return f(a)"), block("for x in c", "g(x)")), 20],
  [lines(block("fn f()", "1"), block("for x in c", "[f][0]()")), 16],
  [block("for x in c", "(fn() 1 end)()"), 11],
  // A call is paid for before its arity is checked, and stays paid for if it fails.
  [lines(block("fn f()", "1"), block("for x in c", attempt("f(x)", ""))), 10],
  [lines(block("fn f()", "missing"), block("for x in c", attempt("f()", ""))), 12],
  [block("for x in c", attempt("to_int(s)", "")), 11],
  [lines(block("fn f(a)", block("if a", "f(false)")), block("for x in c", "f(true)")), 22],
  [block("for x in c", "abs(x)"), 10],
  [lines(block("fn f(a)", "1"), "each(c, f)"), 7],
];

/** Text is rounded up to whole units. */
function shortTexts(): Cell[] {
  return [1, 2].map((units) =>
    beyondNothing({ script: 's + "x"', size: 0 }, "a".repeat((units - 1) * BYTES_PER_FUEL + 1), 0, {
      Fuel: BINARY + units,
    }),
  );
}

function statements(): Cell[] {
  const costing = (script: string, count: number, least: number): Cell =>
    beyondNothing({ script, size: count }, "a", count, { Fuel: least });
  return [
    ...STATEMENTS.map(([script, least]) => costing(script, 2, least)),
    ...TURNS.map(([script, least]) => costing(script, 65, 65 * least)),
  ];
}

const REPEATS = 33;

/** With `granted`, some of the calls find nothing or fail, as a second `remove` does. */
function repeated(granted: boolean): Cell[] {
  return OPERATIONS.filter(({ name }) => !(granted && name === "exit")).map(({ name, call, grant, register }) => {
    const handler = granted ? "" : block('if e["type"] != "capability" and e["type"] != "sandbox"', "not_a_denial");
    const once = attempt(granted ? call : lines(call, "not_denied"), handler);
    return [
      `${name}, ${REPEATS + 1} times`,
      {
        register,
        script: block(`for i in range(0, ${REPEATS + 1})`, once),
        grant: granted ? grant : {},
        limits: { HostCalls: REPEATS },
        expect: { outcome: budgetExceeded("HostCalls") },
      },
    ];
  });
}

export default cases("TM-AT-05", [
  everyCell({ name: "sizes/statements", clause: ["fuel-statements", "fuel-loops", "fuel-calls"] }, statements),
  everyCell({ name: "sizes/text", clause: "fuel-bulk-text" }, () => [...shortTexts(), ...texts(), ...numerals()]),
  everyCell({ name: "sizes/elements", clause: "fuel-bulk-elements" }, elements),
  everyCellOnce({ name: "sizes/repeated-calls", clause: "host-calls-boundary", twin: "HostCalls" }, () =>
    repeated(true),
  ),
  everyCell({ name: "sizes/repeated-denials", clause: "denied-call-is-counted", twin: "HostCalls" }, () =>
    repeated(false),
  ),
]);
