/** A reservation is settled in the same way whichever adapter holds it, and however its call ends. */
import type { Amounts } from "../../../adapter/budget.ts";
import type { HostFailure } from "../../../adapter/host.ts";
import type { Resource } from "../../../adapter/names.ts";
import type { Order } from "../../../adapter/orders.ts";
import { hostError } from "../../../fakes/host.ts";
import { CANCELLED } from "../../../fakes/stops.ts";
import { reserve } from "../../../harness/catalog/limits.ts";
import { HOST_CALLS, LOOKUP, MODULE } from "../../../harness/catalog/operations.ts";
import { CANCEL, CONTROLLED, EXPIRE } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { playTrial } from "../../../harness/drivers/embedding/play.ts";
import {
  attempt,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  deadlineExceeded,
  internalFailure,
  lines,
  product,
  refused,
} from "../../../harness/rows/index.ts";
import type { Expectation, OutcomePattern, Trial } from "../../../harness/rows/schema.ts";

const ANSWERS: [string, HostFailure | undefined][] = [
  ["succeeds", undefined],
  ["fails", hostError("down")],
];
/** No call of a script spends this itself. */
const amount = (bytes: number) => ({ ImportBytes: `${bytes}` });
const ABANDON = reserve(amount(4), "abandon");
const UNSETTLED: Expectation = { outcome: internalFailure, usage: {} };

/** One operation stands for each host method. */
function eachCall(orders: Order[], expect: Expectation): Cell[] {
  // An engine need not flush, and the HostCallContext of CAP 11.1 cannot reserve.
  const calls = HOST_CALLS.filter(({ method }) => method !== "stdout.flush" && method !== "function.call");
  return [...new Map(calls.map((call) => [call.method, call])).values()].flatMap(
    ({ name, method, operation: { call, grant, register } }) => {
      const absent: typeof ANSWERS = method.startsWith("dir.") ? [["finds nothing", { status: "notFound" }]] : [];
      return [...ANSWERS, ...absent].map(([answer, reply]): Cell => {
        const inject = [{ method, nth: 1, orders, reply }];
        return [`${name} ${answer}`, { script: attempt(call, ""), grant, register, inject, expect }];
      });
    },
  );
}

function askingTheTime(orders: Order[], reply?: HostFailure): Omit<Trial, "expect"> {
  const inject = [{ method: "clock.now" as const, nth: 1, orders, reply }];
  return { script: attempt("now()", ""), grant: { clock: { unixSeconds: 1 } }, inject };
}

/** A cooperative function gets the context of an adapter, and so can reserve. */
function lookingUp(orders: Order[], reply?: HostFailure): Omit<Trial, "expect"> {
  const inject = [{ method: "function.call" as const, nth: 1, orders, reply }];
  return { script: attempt('lookup("k")', ""), register: [LOOKUP], grant: { functions: ["lookup"] }, inject };
}

const AMONG_OTHERS: Record<string, Order[]> = {
  "before a commit": [ABANDON, reserve(amount(4))],
  "before a refund": [ABANDON, reserve(amount(4), "refund")],
  "after a commit": [reserve(amount(4)), ABANDON],
  "of fuel": [reserve({ Fuel: "1" }, "abandon")],
  "of heap": [reserve({ HeapBytes: "1" }, "abandon")],
  "of a count": [reserve({ OutputCalls: "1" }, "abandon")],
};

function abandoned(): Cell[] {
  const amongOthers = product({ orders: Object.entries(AMONG_OTHERS), answer: ANSWERS }).map(
    ({ orders: [which, orders], answer: [answer, reply] }): Cell => [
      `a reservation ${which}, in a call that ${answer}`,
      { ...askingTheTime(orders, reply), expect: UNSETTLED },
    ],
  );
  const linking = product({ method: ["resolver.resolve", "source.readChunk"] as const, answer: ANSWERS }).map(
    ({ method, answer: [answer, reply] }): Cell => [
      `${method} ${answer}`,
      {
        script: `import "${MODULE}"`,
        grant: { modules: { [MODULE]: "1" } },
        inject: [{ method, nth: 1, orders: [ABANDON], reply }],
        expect: { outcome: internalFailure },
      },
    ],
  );
  const before = [{ ...askingTheTime([ABANDON]), expect: UNSETTLED }];
  return [
    ...eachCall([ABANDON], UNSETTLED),
    ...amongOthers,
    ...linking,
    ["the context afterwards", { before, script: "1", expect: { outcome: refused("ContextPoisoned") } }],
  ];
}

const UNUSED_BY_NOW: Resource[] = ["InputBytes", "OutputCalls"];
const PART = [reserve(amount(9), "refund"), reserve(amount(9), "commit", amount(3))];
const PART_IS_SPENT: Expectation = { outcome: completed, usage: { ImportBytes: 3 } };

/** The first call commits 3 of 10, and a second asks for the rest, or for one more. */
function twoCalls(resource: Resource, reply: HostFailure | undefined, second: number): Trial {
  const of = (count: number) => ({ [resource]: `${count}` });
  const first = askingTheTime([reserve(of(10), "commit", of(3))], reply);
  const fits = second <= 7;
  return {
    ...first,
    script: lines(first.script, first.script),
    inject: [...(first.inject ?? []), { method: "clock.now", nth: 2, orders: [reserve(of(second))] }],
    limits: { [resource]: 10 },
    expect: { outcome: fits ? completed : budgetExceeded(resource), usage: { [resource]: fits ? 10 : 3 }, failure: {} },
  };
}

function settled(): Cell[] {
  const carried = product({ resource: UNUSED_BY_NOW, answer: ANSWERS, second: [7, 8] }).map(
    ({ resource, answer: [answer, reply], second }): Cell => [
      `${second} ${resource} after a call that ${answer}`,
      twoCalls(resource, reply, second),
    ],
  );
  const stopped = { ...askingTheTime(PART, CANCELLED), expect: { ...PART_IS_SPENT, outcome: cancelled } };
  return [
    ...eachCall(PART, PART_IS_SPENT),
    ...carried,
    ...partlyCommitted(),
    ["a call that is cancelled", stopped],
    ["most of each limit, twice", refundedTwice()],
  ];
}

function refundedTwice(): Trial {
  const resources: Resource[] = ["HeapBytes", "StringAllocations", "StringBytes", "HostCalls"];
  const each = (count: number) => Object.fromEntries(resources.map((resource) => [resource, `${count}`]));
  const refund = reserve(each(600_000), "refund");
  return { ...askingTheTime([refund, refund]), limits: each(1_000_000), expect: { outcome: completed, usage: {} } };
}

/** A cancel is looked for first and then the deadline, whether the request asks for nothing or for too much. */
function afterAStop(): Cell[] {
  const stops: [orders: Order[], outcome: OutcomePattern][] = [
    [[CANCEL], cancelled],
    [[EXPIRE], deadlineExceeded],
    [[EXPIRE, CANCEL], cancelled],
  ];
  return product({ stop: stops, bytes: [0, 2 ** 30] }).map(({ stop: [orders, outcome], bytes }) => [
    `${bytes} bytes after ${orders.map(({ order }) => order).join(" and ")}`,
    async (session) => {
      const asking = askingTheTime([...orders, reserve(amount(bytes))]);
      await playTrial(session, { ...CONTROLLED, ...asking, expect: { outcome, usage: { ImportBytes: 0 } } });
      const told = session.host.calls("order.report").map(({ params }) => params.stop?.kind ?? "ok");
      session.equal("what reserve answered", told, [outcome.kind]);
    },
  ]);
}

/** How an excess is turned down is open. No resource may end above what was reserved of it. */
function overdrawn(): Cell[] {
  const commits: Record<string, [reserved: Amounts, used: Amounts]> = {
    "another resource": [{ InputBytes: "9" }, { OutputBytes: "5" }],
    "one resource more": [{ InputBytes: "9" }, { InputBytes: "1", OutputCalls: "1" }],
    "a resource of which 0 was reserved": [{ InputBytes: "9", OutputBytes: "0" }, { OutputBytes: "5" }],
    "more of the first, and less in all": [
      { InputBytes: "2", OutputBytes: "9" },
      { InputBytes: "3", OutputBytes: "1" },
    ],
    "more of the last, and less in all": [
      { InputBytes: "9", OutputBytes: "2" },
      { InputBytes: "1", OutputBytes: "3" },
    ],
    "something for nothing": [{}, { InputBytes: "1" }],
  };
  return Object.entries(commits).map(([label, [reserved, used]]) => {
    const usage = Object.fromEntries(
      Object.keys(used).map((name) => [name, { most: reserved[name as Resource] ?? 0 }]),
    );
    const expect = { outcome: [completed, internalFailure, budgetExceeded()], usage };
    return [`a commit of ${label}`, { ...askingTheTime([reserve(reserved, "commit", used)]), expect }];
  });
}

/** What a commit leaves out is refunded, and each resource keeps its own account. */
function partlyCommitted(): Cell[] {
  const all: Resource[] = ["InputCalls", "InputBytes", "OutputCalls", "OutputBytes", "ImportCount", "ImportBytes"];
  const reserved = Object.fromEntries(all.map((resource) => [resource, "9"]));
  return all.map((resource) => {
    const usage = Object.fromEntries(all.map((other) => [other, other === resource ? 4 : 0]));
    const orders = [reserve(reserved, "commit", { [resource]: "4" })];
    return [`a commit of ${resource} alone`, { ...askingTheTime(orders), expect: { outcome: completed, usage } }];
  });
}

function abandonedByTicket(): Cell[] {
  return ANSWERS.map(([answer, reply]) => [
    `a call that pends and then ${answer}`,
    { ...lookingUp([ABANDON], reply), vary: ["by-ticket"], expect: UNSETTLED },
  ]);
}

export default cases("TM-AT-06", [
  everyCellOnce({ name: "every-call/abandoned", clause: "unsettled-reservation", twin: "refund" }, abandoned),
  everyCellOnce({ name: "every-call/settled", clause: "unused-reservation-is-refunded" }, settled),
  everyCellOnce({ name: "commit-beyond-the-reservation", clause: "reservation-boundary", twin: "refund" }, overdrawn),
  everyCellOnce({ name: "reserve-after-a-stop", clause: "reservation-boundary", twin: "refund" }, afterAStop),
  everyCell(
    { name: "by-ticket/abandoned", clause: "unsettled-reservation", twin: "refund", phase: 4, backends: "none" },
    abandonedByTicket,
  ),
]);
