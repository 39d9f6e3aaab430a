/** Each adapter gives each bad reply through a ticket, after an earlier call of the run has gone well. */
import type { HostMethod } from "../../../adapter/host.ts";
import { hostError } from "../../../fakes/host.ts";
import { CANCELLED, DEADLINE_EXCEEDED, overLimit } from "../../../fakes/stops.ts";
import { EVERY_GRANT, HOST_CALLS, LOOKUP } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import {
  attempt,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  deadlineExceeded,
  ensure,
  internalFailure,
  lines,
  type Run,
  runtimeError,
  type Trial,
  terminalHostError,
} from "../../../harness/rows/index.ts";
import { mayPend } from "../../../harness/variations/late-replies.ts";

type Reply = NonNullable<Run["inject"]>[number]["reply"];

const STOPS = [
  [CANCELLED, cancelled],
  [DEADLINE_EXCEEDED, deadlineExceeded],
  [overLimit("HostResponseBytes", "1"), budgetExceeded()],
] as const;

/** One call for each host method. */
const CALLS = [...new Map(HOST_CALLS.map((each) => [each.method, each])).values()].filter(({ method }) =>
  mayPend(method),
);

/** The execution is paused and resumed between its first polls. */
function late(method: HostMethod, reply: Reply, statement: string, more: Pick<Trial, "expect" | "limits">): Cell {
  const script = lines(method === "function.call" ? "now()" : "lookup(1)", statement);
  const inject = [{ method, reply }];
  return [
    `${method} answers ${JSON.stringify(reply)}`,
    { script, register: [LOOKUP], grant: EVERY_GRANT, inject, vary: ["by-ticket", "paused"], ...more },
  ];
}

function failures(): Cell[] {
  return CALLS.flatMap(({ method, operation: { call, file } }) => {
    const kinds = method === "stdout.write" ? ["host", "io"] : ["host"];
    const outcome = [...kinds.map((kind) => runtimeError(kind)), ...(file ? [completed] : [])];
    return [
      late(method, hostError("down"), file ? ensure(`${call} == ${file.absent}`) : call, {
        expect: { outcome, usage: {} },
      }),
      ...STOPS.map(([reply, stop]) =>
        late(method, reply, attempt(call, "1"), { expect: { outcome: stop, usage: {} } }),
      ),
    ];
  });
}

function brokenContracts(): Cell[] {
  const listing = (name: string): Cell =>
    late("dir.list", { status: "ok", value: { entries: [{ name, kind: "File" }] } }, 'list_dir("d")', {
      expect: { outcome: [runtimeError("host"), terminalHostError()] },
    });
  return [
    ...["", "..", "a/b"].map(listing),
    late("stdin.readLine", { status: "ok", value: { line: "12345" } }, "input()", {
      limits: { InputBytes: 4 },
      expect: { outcome: [budgetExceeded("InputBytes"), runtimeError("host"), internalFailure] },
    }),
  ];
}

const common = { clause: "late-result-is-judged-alike", twin: "pending/error" };

export default cases("CAP-AT-21", [
  everyCellOnce({ name: "pending/every-adapter", ...common }, failures),
  everyCellOnce({ name: "pending/broken-contracts", ...common }, brokenContracts),
]);
