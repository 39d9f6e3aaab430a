/** A user's binding of an outside name holds for all of its scope, whatever hides it for a while, and no longer. */
import { LOOKUP } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { attempt, block, cases, completed, lines, product, type Trial } from "../../../harness/rows/index.ts";

/** A host function and a builtin, and what each gives for "key". */
const OUTSIDE = { lookup: "found", len: "3" };

const HOSTING = { register: [LOOKUP], grant: { functions: ["lookup"], stdout: true } };

const MINE = 'fn(x) "mine" end';

/** Each binds `name` to `MINE` around `body`, and at no other place. */
const SCOPES: Record<string, (name: string, body: string) => string> = {
  "a block's first local": (name, body) => block("if true", `let ${name} = ${MINE}`, body),
  "a block's second local": (name, body) => block("if true", "let other = 0", `let ${name} = ${MINE}`, body),
  "a block's function": (name, body) => block("if true", block(`fn ${name}(x)`, 'return "mine"'), body),
  "a loop variable": (name, body) => block(`for ${name} in [${MINE}]`, body),
  "a handler's local": (name, body) => attempt("1 / 0", lines(`let ${name} = ${MINE}`, body)),
  "a function's parameter": (name, body) => lines(block(`fn use(${name})`, body), `use(${MINE})`),
  "a function's local": (name, body) => lines(block("fn use()", `let ${name} = ${MINE}`, body), "use()"),
  "a lambda's first parameter": (name, body) => lines(block(`let use = fn(${name})`, body), `use(${MINE})`),
  "a lambda's last parameter": (name, body) => lines(block(`let use = fn(other, ${name})`, body), `use(0, ${MINE})`),
  "a captured variable": (name, body) =>
    block("if true", `let ${name} = ${MINE}`, block("fn outer()", block("fn use()", body), "use()"), "outer()"),
};

/** Each binds `name` anew, in a scope that then ends. */
function hiders(name: string): string[] {
  const hide = `let ${name} = 0`;
  return [
    block("if true", hide),
    block("if false", hide),
    block("if true", hide, hide, block("if true", hide)),
    block(`for ${name} in [0, 1]`, "continue"),
    block("while true", hide, "break"),
    attempt(lines(hide, "1 / 0"), "0"),
    lines("try", "  1 / 0", `catch ${name}`, "  0", "end"),
    `each([0], fn(${name}) 0 end)`,
    lines(block("fn inner()", hide), "inner()"),
  ];
}

function cells(): Cell[] {
  return product({ outside: Object.entries(OUTSIDE), scope: Object.entries(SCOPES) }).map(
    ({ outside: [name, result], scope: [label, around] }) => {
      const call = `${name}("key")`;
      const direct = `print(${call})`;
      const steps = hiders(name).map((hider) => lines(hider, direct));
      const inside = [direct, ...steps, `each([0], fn(x) ${direct} end)`];
      return [
        `${name} as ${label}`,
        {
          ...HOSTING,
          script: lines(direct, around(name, lines(...inside)), ...steps),
          expect: {
            outcome: completed,
            stdout: `${result}\n${"mine\n".repeat(inside.length)}${`${result}\n`.repeat(steps.length)}`,
          },
        },
      ];
    },
  );
}

/** A binding hides its name whatever it holds, and whichever source or run made it. */
function otherBindings(): Cell[] {
  const names = Object.keys(OUTSIDE);
  const forEachName = (statement: (name: string) => string): string => lines(...names.map(statement));
  const binds = forEachName((name) => `let ${name} = ${MINE}`);
  const calls = forEachName((name) => `print(${name}("key"))`);
  const expect = { stdout: "mine\n".repeat(names.length) };
  const linking = (script: string): Trial => ({
    ...HOSTING,
    grant: { ...HOSTING.grant, modules: { binds, calls } },
    script,
    expect,
  });
  const falsy = ["null", "false", "0", '""', "[]"];
  const refusals = product({ name: names, value: falsy }).flatMap(({ name, value }) => {
    const call = attempt(`${name}("key")`);
    return [block(`for ${name} in [${value}]`, call), lines(`let ${name} = ${value}`, call)];
  });
  return [
    [
      "values that are false",
      { ...HOSTING, script: lines(...refusals), expect: { stdout: "type\n".repeat(refusals.length), calls: [] } },
    ],
    ["bound by a module", linking(lines('import "binds"', calls))],
    ["bound by the importer", linking(lines(binds, 'import "calls"'))],
    ["bound by another module", linking(lines('import "binds"', 'import "calls"'))],
    ["bound by an earlier run", { ...HOSTING, before: [{ script: binds, expect: {} }], script: calls, expect }],
  ];
}

export default cases("CAP-AT-19", [
  everyCell({ name: "hidden/every-scope", clause: "user-binding-comes-first" }, cells),
  everyCell({ name: "hidden/any-binding", clause: "user-binding-comes-first" }, otherBindings),
]);
