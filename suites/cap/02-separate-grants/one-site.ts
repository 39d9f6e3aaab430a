/** One call in the source runs several times with other values. Nothing decided on an earlier turn holds for a later. */
import { FILE_CALLS, mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { attempt, block, cases, completed, lines, literal, runtimeError } from "../../../harness/rows/index.ts";

/** Prints `ok` or the error's kind for each value of `v`. */
function turns(values: string[], call: string): string {
  return block(`for v in [${values.join(", ")}]`, attempt(lines(call, 'print("ok")')));
}

function paths(): Cell[] {
  return FILE_CALLS.map(({ name, call, subject, needs }) => {
    const mounts = { default: mount(needs), other: mount(["Import"]) };
    const tried = [`@other/${subject}`, subject, `@other/${subject}`, `@none/${subject}`, `../${subject}`];
    const expect = { stdout: "sandbox\nok\nsandbox\nsandbox\nargument\n" };
    return [name, { script: turns(tried.map(literal), call("v")), grant: { mounts, stdout: true }, expect }];
  });
}

function others(): Cell[] {
  const register = [{ name: "lookup", returns: "arguments" as const }, { name: "withheld" }];
  const printing = (label: string, script: string, stdout: string): Cell => [
    label,
    {
      register,
      script,
      grant: { stdout: true, exit: true, env: { A: "a", B: "b" }, functions: ["lookup"] },
      expect: { stdout },
    },
  ];
  const hiddenLater = (callee: string): string =>
    lines(
      block("fn act()", attempt(`print(${callee}("A"))`)),
      "act()",
      block(`fn ${callee}(x)`, 'return "mine"'),
      "act()",
    );
  return [
    printing("keys", block('for v in ["A", "none", "B"]', "print(env(v))"), "a\nnull\nb\n"),
    printing("arguments", block("for v in [1, 2]", "print(lookup(v)[0])"), "1\n2\n"),
    printing("types", turns(['"A"', "1", '"A"'], "env(v)"), "ok\nbuiltin_type\nok\n"),
    printing("exit codes", turns(["256", '"0"', "-1"], "exit(v)"), "argument\nbuiltin_type\nargument\n"),
    printing("a denial", turns(["1", "2"], "withheld(v)"), "capability\ncapability\n"),
    printing("callees", turns(["fn(x) x end", "fn() 1 end", "1"], "v(1)"), "ok\nargument\ntype\n"),
    printing("a builtin that is hidden later", hiddenLater("env"), "a\nmine\n"),
    printing("a host function that is hidden later", hiddenLater("withheld"), "capability\nmine\n"),
  ];
}

/** One function stays in the context while the grant comes and goes. Its argument runs only while the grant is there. */
function grantsThatChange(): Cell[] {
  return [true, false].map((first) => [
    first ? "granted first" : "denied first",
    async (session) => {
      await session.build({ register: [{ name: "lookup" }] });
      session.given(await session.run({ script: block("fn act(n)", "lookup(1 / n)") }), { outcome: completed });
      for (const granted of [first, !first, first]) {
        const grant = { functions: granted ? ["lookup"] : [] };
        const [failed, done] = [runtimeError("zero_division"), completed];
        for (const [script, outcome] of [
          ["act(0)", failed],
          ["act(1)", done],
        ] as const) {
          session.expect(await session.run({ script, grant }), {
            outcome: granted ? outcome : runtimeError("capability"),
          });
        }
      }
    },
  ]);
}

export default cases("CAP-AT-02", [
  everyCell({ name: "one-site/paths", clause: "no-grant-implies-another" }, paths),
  everyCell({ name: "one-site/values", clause: "granted-operation-works" }, others),
  everyCell({ name: "one-site/grants", clause: "checks-precede-arguments" }, grantsThatChange),
]);
