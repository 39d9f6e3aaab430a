/** TM-AT-20: a context keeps the language state of its successful runs, and nothing else. */

import { fixedClock } from "../../../fakes/clock.ts";
import {
  FILES,
  MODULE,
  mount,
  OPERATIONS,
  type Operation,
  uncaughtDenial,
} from "../../../harness/catalog/operations.ts";
import { CONTEXT, ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, exited, linkError, refused, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Grants, OutcomePattern } from "../../../harness/rows/schema.ts";
import { attempt, block, ensure, ensureItems, ensureRaises, lines } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const STATE = lines(
  "let number = 1",
  "let items = [1, 2]",
  'let table = {"k": 1}',
  block("fn version()", "return 1"),
  block("fn counter()", "let count = 0", block("return fn(step)", "count = count + step", "return count")),
  "let tick = counter()",
);

/** A change to `STATE`, and checks that it is there and that it is not. */
const CHANGES: Record<string, [change: string, kept: string, undone: string]> = {
  "new-global": ["let added = 1", ensure("added == 1"), ensureRaises("let copy = added", "name")],
  "new-function": [block("fn added()", "return 1"), ensure("added() == 1"), ensureRaises("added()", "name")],
  assignment: ["number = 2", ensure("number == 2"), ensure("number == 1")],
  "two-assignments": ["number = 3\nnumber = 2", ensure("number == 2"), ensure("number == 1")],
  redeclaration: ["let number = 2", ensure("number == 2"), ensure("number == 1")],
  redefinition: [block("fn version()", "return 2"), ensure("version() == 2"), ensure("version() == 1")],
  push: ["push(items, 3)", ensureItems("items", [1, 2, 3]), ensureItems("items", [1, 2])],
  pop: ["pop(items)", ensureItems("items", [1]), ensureItems("items", [1, 2])],
  element: ["items[0] = 9", ensureItems("items", [9, 2]), ensureItems("items", [1, 2])],
  "dict-value": ['table["k"] = 2', ensure('table["k"] == 2'), ensure('table["k"] == 1')],
  "dict-key": ['table["new"] = 2', ensure("len(table) == 2"), ensure("len(table) == 1")],
  "closure-cell": ["tick(5)", ensure("tick(0) == 5"), ensure("tick(0) == 0")],
  "from-a-callback": [
    lines(block("fn set(x)", "number = x"), "each([2], set)"),
    ensure("number == 2"),
    ensure("number == 1"),
  ],
};

const ENDINGS: Record<string, { clause: string; script: string; outcome: OutcomePattern; grant?: Grants }> = {
  completed: { clause: "success-commits", script: "", outcome: completed },
  "caught-error": { clause: "success-commits", script: attempt("1 / 0", "let caught = 1"), outcome: completed },
  "exit-0": { clause: "exit-commits", script: "exit(0)", outcome: exited(0), grant: { exit: true } },
  "exit-1": { clause: "exit-commits", script: "exit(1)", outcome: exited(1), grant: { exit: true } },
  error: { clause: "failure-rolls-back", script: "1 / 0", outcome: runtimeError() },
  "error-in-a-call": { clause: "failure-rolls-back", script: "map([0], fn(x) 1 / x end)", outcome: runtimeError() },
  denial: { clause: "rollback-forgets-what-was-read", script: "exit(0)", outcome: runtimeError(), grant: {} },
};

const transactions = product({ change: Object.entries(CHANGES), ending: Object.entries(ENDINGS) }).map(
  ({ change: [name, [change, kept, undone]], ending: [ending, { clause, script, outcome, grant }] }): Entry => {
    const commits = outcome.kind !== "RuntimeError";
    return {
      name: `${name}/${ending}`,
      clause,
      twin: commits ? undefined : `${name}/completed`,
      before: [
        { script: STATE, expect: { outcome: completed } },
        { script: lines(change, script), grant, expect: { outcome } },
      ],
      script: commits ? kept : undone,
      expect: { outcome: completed },
    };
  },
);

const cleared = ["number", "items", "version", "tick"].map(
  (name): Entry => ({
    name: `cleared/${name}`,
    clause: "clear-user-state-clears",
    twin: "assignment/completed",
    before: [{ script: STATE, expect: { outcome: completed } }],
    clearUserState: true,
    script: lines(ensureRaises(`let copy = ${name}`, "name"), ensure('len("builtins stay") == 13')),
    expect: { outcome: completed },
  }),
);

function authority(operation: Operation): Entry[] {
  const { name, call, grant, register, outcome, calls } = operation;
  const common = { clause: "authority-is-the-current-requests", twin: grantedCase(operation), register };
  const definition = block("fn act()", `return ${call}`);
  const denial = { outcome: uncaughtDenial(operation), calls: [] };
  return [
    {
      ...common,
      name: `${name}/closure-made-with-the-grant`,
      before: [{ script: lines(definition, "act()"), grant, expect: { outcome } }],
      grant: {},
      script: "act()",
      expect: denial,
    },
    {
      ...common,
      name: `${name}/closure-made-without-the-grant`,
      before: [{ script: lines(definition, attempt("act()", "let caught = 1")), grant: {} }],
      grant,
      script: "act()",
      expect: { outcome, calls },
    },
    { ...common, name: `${name}/granted-at-link-only`, linkGrant: grant, grant: {}, script: call, expect: denial },
    {
      ...common,
      name: `${name}/granted-to-a-failed-run`,
      before: [{ script: "1 / 0", grant }],
      script: call,
      expect: denial,
    },
    {
      ...common,
      name: `${name}/one-script-two-sets`,
      async play(session) {
        await session.build({ register });
        const first = await session.prepare({ script: call, grant });
        session.given(await session.execute(first), { outcome, calls });
        const second = await session.prepare({ script: call, grant: {} });
        session.expect(await session.execute({ ...second, linked: first.linked }), denial);
      },
    },
  ];
}

/** Two sets with the same ID, whose adapters answer differently. */
const REPLACED: Record<string, [read: string, grant: (answer: number) => Grants]> = {
  env: ['env("REGION")', (answer) => ({ env: { REGION: `${answer}` } })],
  clock: ["now()", (answer) => ({ clock: fixedClock(answer) })],
  stdin: ["input()", (answer) => ({ stdin: `${answer}\n${answer}\n` })],
  mount: ['read_file("f")', (answer) => ({ mounts: { default: mount(["Read"], { f: `${answer}` }) } })],
};

const replaced = Object.entries(REPLACED).map(
  ([name, [read, grant]]): Entry => ({
    name: `replaced/${name}`,
    clause: "authority-is-the-current-requests",
    before: [{ script: `print(${read})`, grant: { ...grant(1), stdout: true } }],
    grant: { ...grant(2), stdout: true },
    script: `print(${read})`,
    expect: { outcome: completed, stdout: "2\n" },
  }),
);

async function twoContexts(session: Session): Promise<void> {
  await session.build();
  await session.createContext("earlier");
  session.given(await session.run({ script: "let mine = 1" }), { outcome: completed });
  await session.createContext("later");
  for (const context of ["earlier", "later"]) {
    const script = lines(ensureRaises("let copy = mine", "name"), "let mine = 2");
    session.expect(await session.run({ script }, { context }), { outcome: completed });
  }
  session.need("clearUserState", await session.step("clearUserState", { context: "later" }));
  session.expect(await session.run({ script: ensure("mine == 1") }), { outcome: completed });
}

/** Runs a step with one of its objects taken from a second engine that is configured alike. */
function foreign(what: "script" | "linked" | "context"): Entry {
  return {
    name: `another-engines-${what}`,
    clause: "objects-belong-to-their-engine",
    twin: "assignment/completed",
    async play(session: Session) {
      await session.build();
      session.need("buildEngine", await session.tryBuild({}, { engine: "other" }));
      await session.createContext("other-context", "other");
      const prepared = await session.prepare({ script: "let ran = 1" });
      const { script, linked, request } = prepared;
      const [engine, context] = [what === "context" ? ENGINE : "other", "other-context"];
      const reply =
        what === "script"
          ? await session.step("link", { linked: "foreign", engine, script, operationId: request.executionId })
          : await session.step("run", { engine, context, linked, request });
      if (reply.status === "ok") return session.check("link", false, "EngineMismatch", "ok");
      const outcome = [refused("EngineMismatch"), linkError("EngineMismatch")];
      session.expect(session.observe(prepared, reply), { outcome });
      return session.expect(await session.execute(prepared, CONTEXT), { outcome: completed });
    },
  };
}

const loading = { modules: { [MODULE]: 'print("loaded")\nlet from_module = 1' }, stdout: true };

export default cases("TM-AT-20", [
  ...transactions,
  {
    name: "rollback-keeps-earlier-commits",
    clause: "failure-rolls-back",
    before: ["let n = 1", "n = 2\n1 / 0", "n = n + 10", "n = 0\n1 / 0"].map((script) => ({ script })),
    script: ensure("n == 11"),
    expect: { outcome: completed },
  },
  ...[undefined, ["new"]].map(
    (args): Entry => ({
      name: args ? "arguments/replaced" : "arguments/gone",
      clause: "request-does-not-outlive-its-run",
      twin: "CAP-AT-05/args/given",
      before: [
        { script: lines("let saved = args()", block("fn ask()", "return args()"), "ask()"), args: ["old", "2"] },
      ],
      args,
      script: lines(
        ...["args()", "ask()"].map((read) => ensureItems(read, args ?? [])),
        ensureItems("saved", ["old", "2"]),
      ),
      expect: { outcome: completed },
    }),
  ),
  {
    name: "saved-secret-is-rolled-back",
    clause: "rollback-forgets-what-was-read",
    twin: "assignment/completed",
    before: [
      { script: 'let saved = "nothing"' },
      { script: 'saved = env("TOKEN")\n1 / 0', grant: { env: { TOKEN: "t" } } },
    ],
    grant: { stdout: true },
    script: "print(saved)",
    expect: { outcome: completed, stdout: "nothing\n" },
  },
  ...Object.entries({ "rolled-back": "1 / 0", cleared: "" }).map(
    ([name, ending]): Entry => ({
      name: `module-is-${name}`,
      clause: "rollback-forgets-what-was-read",
      twin: "CAP-AT-16/granted",
      before: [{ script: lines(`import "${MODULE}"`, ending), grant: loading }],
      clearUserState: name === "cleared",
      grant: loading,
      script: lines(`import "${MODULE}"`, "print(from_module)"),
      expect: { outcome: completed, stdout: "loaded\n1\n" },
    }),
  ),
  {
    name: "outward-effects-stay",
    clause: "rollback-forgets-what-was-read",
    grant: { mounts: { default: mount() }, stdout: true },
    script: lines('print("said")', 'write_file("f", "x")', "1 / 0"),
    expect: { outcome: runtimeError(), stdout: "said\n", files: { default: { ...FILES, f: "x" } } },
  },
  ...cleared,
  ...OPERATIONS.flatMap(authority),
  ...replaced,
  { name: "two-contexts", clause: "contexts-are-apart", twin: "assignment/completed", play: twoContexts },
  ...(["script", "linked", "context"] as const).map(foreign),
]);
