/** CAP-AT-09: the end of input, a failure, a denial and a control stop each reach the script in their own way. */

import type { HostFailure, HostMethod } from "../../../adapter/host.ts";
import { fixedClock } from "../../../fakes/clock.ts";
import { u128 } from "../../../fakes/function.ts";
import { hostError } from "../../../fakes/host.ts";
import { CANCELLED, DEADLINE_EXCEEDED, overLimit } from "../../../fakes/stops.ts";
import { BUILTINS, callWith, wrongCountsOf } from "../../../harness/catalog/builtins.ts";
import { AWKWARD_FUNCTION_NAMES } from "../../../harness/catalog/function-names.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import {
  FILE_OPERATIONS,
  HOST_CALLS,
  LOOKUP,
  MODULE,
  mount,
  OPERATIONS,
  type Operation,
} from "../../../harness/catalog/operations.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { isEffect } from "../../../harness/rows/calls.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import {
  budgetExceeded,
  cancelled,
  completed,
  deadlineExceeded,
  runtimeError,
  terminalHostError,
} from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Expectation, Grants, OutcomePattern, Trial } from "../../../harness/rows/schema.ts";
import { attempt, block, ensureRaises, lines, literal } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const FAILURE = hostError("device_failed");

const INPUTS: Record<string, [stdin: string, lines: (string | null)[]]> = {
  "at-once": ["", [null]],
  "after-lines": ["a\nb\n", ["a", "b", null, null]],
  "empty-line-is-not-eof": ["\n\na\n", ["", "", "a", null]],
  "line-is-not-trimmed": [" a\t\n", [" a\t", null]],
  "word-null-is-not-eof": ["null\né😀", ["null", "é😀", null]],
};

const reading = Object.entries(INPUTS).map(
  ([name, [stdin, expected]]): Entry => ({
    name: `eof/${name}`,
    clause: "eof-is-null",
    grant: { stdin, stdout: true },
    script: lines(...expected.map((line) => `print(input() == ${line === null ? line : literal(line)})`)),
    expect: { outcome: completed, stdout: "true\n".repeat(expected.length) },
    cli: name === "empty-line-is-not-eof",
  }),
);

const printing = Object.entries({
  text: ['print("é😀")', "é😀\n"],
  nothing: ["print()", "\n"],
  several: ['print("a", 1, true)', "a 1 true\n"],
  "own-newline": ['print("a\\n")', "a\n\n"],
  "in-order": ['print("a")\nprint("b")', "a\nb\n"],
}).map(
  ([name, [script, stdout]]): Entry => ({
    name: `print/${name}`,
    clause: "print-writes-utf8-lines",
    grant: { stdout: true },
    script,
    expect: { outcome: completed, stdout },
    cli: name === "text",
  }),
);

function failing(name: string, operation: Operation, method: HostMethod): Entry[] {
  const { call, register, file } = operation;
  const common = {
    clause: file ? "file-failure-is-not-success" : "adapter-failure-is-a-host-error",
    twin: grantedCase(operation),
    register,
    grant: { ...operation.grant, stdout: true },
    inject: [{ method, reply: FAILURE }],
  };
  // The specifications give a failed print both kinds.
  const kinds = method === "stdout.write" ? ["io", "host"] : ["host"];
  const quiet: Expectation[] = file ? [{ outcome: completed, stdout: `${file.absent}\n` }] : [];
  return [
    {
      ...common,
      name: `failure/${name}`,
      script: file ? `print(${call})` : call,
      expect: [{ outcome: kinds.map((kind) => runtimeError(kind)), stdout: "" }, ...quiet],
    },
    {
      ...common,
      name: `failure/${name}-caught`,
      script: file ? attempt(`print(${call})`) : ensureRaises(call, ...kinds),
      expect: [{ outcome: completed, stdout: file ? "host\n" : "" }, ...quiet],
    },
  ];
}

const STOPS: Record<string, [HostFailure, OutcomePattern]> = {
  cancel: [CANCELLED, cancelled],
  deadline: [DEADLINE_EXCEEDED, deadlineExceeded],
  budget: [overLimit("HostResponseBytes", "1"), budgetExceeded()],
};

const stopping = product({ at: HOST_CALLS, stop: Object.entries(STOPS) }).map(
  ({ at: { name, operation, method }, stop: [stop, [reply, outcome]] }): Entry => ({
    name: `${stop}/${name}`,
    clause: "adapter-control-is-terminal",
    twin: grantedCase(operation),
    register: operation.register,
    grant: { ...operation.grant, stdout: true },
    inject: [{ method, nth: 1, reply }],
    script: lines(attempt(operation.call, 'print("caught")'), 'print("went on")'),
    expect: { outcome, stdout: "" },
  }),
);

/** Whether and when to flush is the engine's choice, but the answer to a flush counts as any other does. */
const flushing = Object.entries({
  failure: [FAILURE, [runtimeError("io"), runtimeError("host"), terminalHostError()]],
  ...STOPS,
} satisfies Record<string, [HostFailure, OutcomePattern[]]>).map(
  ([name, [reply, outcome]]): Entry => ({
    name: `${name}/print/stdout.flush`,
    clause: reply === FAILURE ? "adapter-failure-is-a-host-error" : "adapter-control-is-terminal",
    twin: "CAP-AT-02/print/granted",
    grant: { stdout: true },
    inject: [{ method: "stdout.flush", reply }],
    script: lines('print("first")', 'print("second")'),
    // A flush once the script has ended comes too late to change its outcome.
    expect: [
      { outcome },
      { outcome: completed, never: ["stdout.flush"] },
      { outcome: completed, calls: ["stdout.write", "stdout.flush"] },
    ],
  }),
);

const importing = {
  grant: { modules: { [MODULE]: 'print("module")\n' }, stdout: true },
  script: lines('print("root")', `import "${MODULE}"`),
};

const atLink = product({
  method: LINK_METHODS,
  stop: Object.entries({ failure: [FAILURE, terminalHostError()] as [HostFailure, OutcomePattern], ...STOPS }),
}).map(
  ({ method, stop: [stop, [reply, outcome]] }): Entry => ({
    ...importing,
    name: `${stop}/import/${method}`,
    clause: reply === FAILURE ? "link-failure-is-terminal" : "adapter-control-is-terminal",
    twin: "CAP-AT-16/granted",
    inject: [{ method, reply }],
    expect: { outcome, stdout: "" },
  }),
);

const DENIED = "host function の実行が許可されていません: ";
const FAILED = "host function の実行に失敗しました: ";
const SANDBOXED = "ファイル操作が許可されていません: ";
const NAMED = OPERATIONS.filter(({ file }) => !file);

/** Each twice, with another of the same capability among them: an earlier error must not stand in for a later one. */
const IN_A_ROW = [...NAMED, { name: "other", call: "other()" }, ...NAMED].filter(({ name }) => name !== "print");
const NAME_AND_LINE = lines('print(e["message"])', 'print(e["line"])');
const lineOf = (index: number): number => 2 + index * attempt("", NAME_AND_LINE).split("\n").length;

const wording: Entry[] = [
  ...NAMED.map(
    (operation): Entry => ({
      name: `wording/denied-${operation.name}`,
      clause: "capability-error-wording",
      twin: grantedCase(operation),
      register: operation.register,
      grant: {},
      script: lines("let first = 1", operation.call),
      expect: { outcome: runtimeError("capability", { message: DENIED + operation.name, line: 2 }) },
      cli: !operation.register,
    }),
  ),
  {
    name: "wording/caught-denial",
    clause: "capability-error-wording",
    twin: "CAP-AT-02/now/granted",
    grant: { stdout: true },
    script: attempt("now()", NAME_AND_LINE),
    expect: { outcome: completed, stdout: `${DENIED}now\n2\n` },
  },
  {
    name: "wording/denials-in-a-row",
    clause: "capability-error-wording",
    twin: "wording/caught-denial",
    register: [LOOKUP, { name: "other" }],
    grant: { stdout: true },
    script: lines(...IN_A_ROW.map(({ call }) => attempt(call, NAME_AND_LINE))),
    expect: { stdout: lines(...IN_A_ROW.map(({ name }, index) => `${DENIED}${name}\n${lineOf(index)}`), "") },
  },
  {
    name: "wording/sandbox",
    clause: "sandbox-error-wording",
    twin: "CAP-AT-02/read_file/granted",
    grant: { mounts: { other: mount(["Read"]) }, stdout: true },
    script: lines(
      ...FILE_OPERATIONS.map(({ call }) => attempt(call, `print(slice(e["message"], 0, ${SANDBOXED.length}))`)),
    ),
    expect: { outcome: completed, stdout: `${SANDBOXED}\n`.repeat(FILE_OPERATIONS.length) },
    note: "Revision 2026-11-21 words this message differently: see --spec.",
    cli: true,
  },
  {
    name: "wording/line-and-trace",
    clause: ["capability-error-wording", "sandbox-error-wording"],
    twin: "CAP-AT-02/now/granted",
    async play(session) {
      await session.build({ register: [LOOKUP] });
      // No filesystem, no such mount, and a mount without the operation.
      const grants: Grants[] = [{}, { mounts: { other: mount() } }, { mounts: { default: mount(["Import"]) } }];
      for (const { call, denials, file } of OPERATIONS) {
        const script = lines(
          block("fn inner()", "let first = 1", call),
          block("fn outer()", "inner()", "return 1"),
          "outer()",
        );
        const outcome = denials.map((kind) => runtimeError(kind, { line: 3, frames: 2 }));
        for (const grant of file ? grants : [{}]) {
          if (!session.expect(await session.run({ script, grant }), { outcome })) return;
        }
      }
    },
  },
  {
    name: "wording/arity",
    clause: "argument-error-wording",
    twin: "CAP-AT-02/lookup/granted",
    register: [{ name: "lookup", arity: { kind: "Exact", count: 2 } }],
    grant: { functions: ["lookup"] },
    script: lines("let first = 1", "lookup(1)"),
    expect: {
      outcome: runtimeError("argument", { message: "lookup の引数個数が一致しません: 期待 2, 実際 1", line: 2 }),
    },
  },
  {
    name: "wording/exit-code",
    clause: "argument-error-wording",
    twin: "CAP-AT-02/exit/granted",
    grant: { exit: true },
    script: lines("let first = 1", "exit(256)"),
    expect: {
      outcome: runtimeError("argument", {
        message: "exit の終了コードは 0 から 255 の範囲で指定してください: 256",
        line: 2,
      }),
    },
  },
  {
    name: "wording/failed-files",
    clause: "host-error-wording",
    twin: "CAP-AT-02/read_file/granted",
    async play(session) {
      await session.build();
      for (const { call, grant, methods } of FILE_OPERATIONS) {
        const inject = methods.map((method) => ({ method, reply: { status: "secureResolutionUnsupported" as const } }));
        const seen = await session.run({ script: lines("let first = 1", call), grant, inject });
        // Whether it is an error at all is for CAP-AT-14 to say.
        session.given(seen, { outcome: runtimeError("host") });
        if (!session.expect(seen, { outcome: runtimeError("host", { messageStart: FAILED, line: 2 }) })) return;
      }
    },
  },
  ...HOST_CALLS.filter(({ operation }) => !operation.file).map(
    ({ operation, method }): Entry => ({
      name: `wording/failed-${operation.name}`,
      clause: "host-error-wording",
      twin: `failure/${operation.name}/${method}`,
      expect: {
        outcome: [
          runtimeError("host", { messageStart: `${FAILED}${operation.name} (` }),
          ...(method === "stdout.write" ? [runtimeError("io", { message: "標準出力への書き込みに失敗しました" })] : []),
        ],
      },
    }),
  ),
];

const MESSAGE = 'print(e["message"])';
const AWKWARD = AWKWARD_FUNCTION_NAMES.map((name) => ({ name }));

function deniedNames(): Cell[] {
  const script = lines(...AWKWARD.map(({ name }) => attempt(`${name}()`, MESSAGE)));
  const stdout = asLines(AWKWARD.map(({ name }) => DENIED + name));
  return [["awkward names", { register: AWKWARD, grant: { stdout: true }, script, expect: { stdout } }]];
}

/** Only the category, between the parentheses, is the engine's choice. */
function failedNames(): Cell[] {
  const names = ["now", "input", ...AWKWARD_FUNCTION_NAMES];
  const ends = (name: string): string =>
    `print(slice(e["message"], 0, ${`${FAILED}${name} (`.length}), ends_with(e["message"], ")"))`;
  const trial: Trial = {
    register: AWKWARD,
    grant: { clock: fixedClock(0), stdin: "", functions: AWKWARD_FUNCTION_NAMES, stdout: true },
    inject: (["clock.now", "stdin.readLine", "function.call"] as const).map((method) => ({ method, reply: FAILURE })),
    script: lines(...names.map((name) => attempt(`${name}()`, ends(name)))),
    expect: { stdout: asLines(names.map((name) => `${FAILED}${name} ( true`)) },
  };
  return [["awkward names", trial]];
}

function badArguments(): Cell[] {
  const miscounted = BUILTINS.filter(({ minArity, maxArity }) => minArity === maxArity).flatMap((builtin) =>
    wrongCountsOf(builtin).map((count): [string, string] => [
      callWith(builtin.name, count),
      `${builtin.name} の引数個数が一致しません: 期待 ${builtin.minArity}, 実際 ${count}`,
    ]),
  );
  const codes = ["-1", "4294967296", "9007199254740993", "-9223372036854775807"].map((code): [string, string] => [
    `exit(${code})`,
    `exit の終了コードは 0 から 255 の範囲で指定してください: ${code}`,
  ]);
  return Object.entries({ "exit codes": codes, "argument counts": miscounted }).map(([label, calls]) => [
    label,
    {
      grant: { exit: true, stdout: true },
      script: lines(...calls.map(([call]) => attempt(call, MESSAGE))),
      expect: { stdout: asLines(calls.map(([, message]) => message)) },
    },
  ]);
}

const callContext: Entry = {
  name: "call-context",
  clause: "call-context-names-the-execution",
  async play(session) {
    // A host function gets the HostCallContext of CAP 11.1, which shows no execution ID.
    const operations = OPERATIONS.filter(({ methods, register }) => methods.length > 0 && !register);
    session.notes.note =
      "Tsumugi's own engine passes its synchronous adapters no context, and lists that as a shortfall.";
    await session.build();
    for (const [index, { call, grant, calls }] of operations.entries()) {
      const prepared = await session.prepare({ script: call, grant });
      // Every other ID needs all 128 bits.
      if (index % 2) prepared.request.executionId = u128((1n << 128n) - BigInt(index));
      const seen = await session.execute(prepared);
      session.given(seen, { outcome: completed, calls });
      const ids = seen.calls.filter(isEffect).map(({ params }) => "context" in params && params.context?.executionId);
      const expected = ids.map(() => seen.prepared.request.executionId);
      if (!session.equal("execution ID in each call's context", ids, expected)) return;
    }
  },
};

export default cases("CAP-AT-09", [
  ...reading,
  ...printing,
  ...HOST_CALLS.flatMap(({ name, operation, method }) => failing(name, operation, method)),
  {
    name: "failure/then-input-goes-on",
    clause: "adapter-failure-is-a-host-error",
    grant: { stdin: "a\n", stdout: true },
    inject: [{ method: "stdin.readLine", nth: 1, reply: FAILURE }],
    script: lines(attempt("input()"), "print(input())"),
    expect: { outcome: completed, stdout: "host\na\n" },
  },
  ...stopping,
  ...flushing,
  ...atLink,
  ...wording,
  everyCellOnce(
    { name: "wording/denied-names", clause: "capability-error-wording", twin: "wording/caught-denial" },
    deniedNames,
  ),
  everyCellOnce(
    { name: "wording/failed-names", clause: "host-error-wording", twin: "wording/failed-lookup" },
    failedNames,
  ),
  everyCell(
    { name: "wording/bad-arguments", clause: "argument-error-wording", twin: "CAP-AT-02/exit/granted" },
    badArguments,
  ),
  callContext,
]);
