/** The accounts themselves: reserve, commit and refund, which limit is reported, and the defaults. */
import type { Amounts } from "../../../adapter/budget.ts";
import { RESOURCES, type Resource } from "../../../adapter/names.ts";
import type { Order } from "../../../adapter/orders.ts";
import { LARGEST, MIB, reserve, tooMuchOf, U64_MAX } from "../../../harness/catalog/limits.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cases,
  completed,
  fixedClock,
  internalFailure,
  type Limits,
  lines,
  type Row,
} from "../../../harness/rows/index.ts";
import { CUMULATIVE } from "../../../harness/rows/ledger.ts";

const DEFAULTS: Record<Resource, number> = {
  Fuel: 1_000_000,
  HeapBytes: 64 * MIB,
  SingleStringBytes: 8 * MIB,
  StringAllocations: 1_000_000,
  StringBytes: 64 * MIB,
  SingleSourceBytes: 2 * MIB,
  SourceCount: 1025,
  SourceBytes: 16 * MIB,
  ImportCount: 1024,
  ImportBytes: 16 * MIB,
  CollectionElements: 1_000_000,
  InputCalls: 10_000,
  InputBytes: 8 * MIB,
  OutputCalls: 10_000,
  OutputBytes: 8 * MIB,
  HostCalls: 10_000,
  HostRequestBytes: 8 * MIB,
  HostResponseBytes: 16 * MIB,
  HostCallBytes: 24 * MIB,
};

/** The clock's adapter gives the orders, because `now` spends no input or output budget of its own. */
function ordering(name: string, clause: string, orders: Order[], limits: Limits, expect: Row["expect"]): Row {
  const inject = [{ method: "clock.now" as const, orders }];
  return { name, clause, script: attempt("now()", ""), grant: { clock: fixedClock(1) }, inject, limits, expect };
}

const bytes = (amount: number): Amounts => ({ InputBytes: `${amount}` });
const TEN: Limits = { InputBytes: 10 };

const settling: Row[] = [
  ordering("reserve-exactly", "reservation-boundary", [reserve(bytes(4)), reserve(bytes(6))], TEN, {
    outcome: completed,
    usage: { InputBytes: 10 },
  }),
  // How the excess is turned down is open.
  ordering("commit-more-than-reserved", "reservation-boundary", [reserve(bytes(4), "commit", bytes(7))], TEN, {
    outcome: [completed, internalFailure, budgetExceeded()],
    usage: { InputBytes: { most: 4 } },
  }),
  ordering("reserve-one-more", "reservation-boundary", [reserve(bytes(4)), reserve(bytes(7))], TEN, {
    outcome: budgetExceeded("InputBytes"),
    usage: { InputBytes: 4 },
    failure: { used: 4, requested: 7 },
  }),
  ordering(
    "commit-part",
    "unused-reservation-is-refunded",
    [reserve(bytes(10), "commit", bytes(3)), reserve(bytes(7))],
    TEN,
    { outcome: completed, usage: { InputBytes: 10 } },
  ),
  ordering(
    "commit-nothing",
    "unused-reservation-is-refunded",
    [reserve(bytes(10), "commit", bytes(0)), reserve(bytes(9))],
    TEN,
    {
      outcome: completed,
      usage: { InputBytes: 9 },
    },
  ),
  ordering(
    "reserve-nothing-of-nothing",
    "reservation-boundary",
    [reserve(bytes(0))],
    { InputBytes: 0 },
    {
      outcome: completed,
      usage: { InputBytes: 0 },
    },
  ),
  ordering("refund", "unused-reservation-is-refunded", [reserve(bytes(10), "refund"), reserve(bytes(9))], TEN, {
    outcome: completed,
    usage: { InputBytes: 9 },
  }),
  ordering("abandon", "unsettled-reservation", [reserve(bytes(1), "abandon")], TEN, { outcome: internalFailure }),
  ordering(
    "all-or-nothing",
    "reservation-is-atomic",
    [reserve({ InputCalls: "1", ...bytes(11), OutputCalls: "1" })],
    TEN,
    { outcome: budgetExceeded("InputBytes"), usage: { InputCalls: 0, InputBytes: 0, OutputCalls: 0 } },
  ),
  ordering(
    "counter-overflows",
    "counters-never-wrap",
    [reserve(bytes(2)), reserve({ InputBytes: `${2n ** 64n - 2n}` })],
    { InputBytes: U64_MAX },
    { outcome: budgetExceeded("InputBytes"), usage: { InputBytes: 2 }, failure: { requested: U64_MAX } },
  ),
  ordering(
    "counter-past-2-to-the-53",
    "counters-never-wrap",
    [reserve({ InputBytes: `${2n ** 60n}` }), reserve(bytes(1)), reserve(bytes(1))],
    { InputBytes: `${2n ** 60n + 1n}` },
    { outcome: budgetExceeded("InputBytes"), usage: { InputBytes: `${2n ** 60n + 1n}` } },
  ),
];

const RESERVABLE = RESOURCES.filter((resource) => resource === "HeapBytes" || CUMULATIVE.includes(resource));

const priorities: Row[] = RESERVABLE.slice(0, -1).map((first, index) =>
  ordering(
    `${first}-outranks-the-rest`,
    "limit-priority",
    [tooMuchOf(RESERVABLE.slice(index).reverse())],
    {},
    { outcome: budgetExceeded(first) },
  ),
);

const coinciding: Row[] = (
  [
    ["print(1)", "OutputCalls", "OutputBytes", 0],
    ["print(123456)", "HostRequestBytes", "HostCallBytes", 1],
    ["to_str(123456)", "SingleStringBytes", "StringBytes", 1],
    ["to_str(123456)", "StringAllocations", "StringBytes", 0],
    ["123456", "SingleSourceBytes", "SourceBytes", 1],
  ] as const
).map(([script, first, second, limit]) => ({
  name: `${first}-outranks-${second}`,
  clause: "limit-priority",
  script,
  grant: { stdout: true },
  limits: { [second]: limit, [first]: limit },
  expect: { outcome: budgetExceeded(first), calls: [] },
}));

const PAST_PER_ITEM_DEFAULT: Partial<Record<Resource, Partial<Row>>> = {
  SingleStringBytes: { script: lines('let s = "x"', block("while true", "s = s + s")) },
  SingleSourceBytes: { script: 'import "m"', grant: { modules: { m: { source: "#\n", endless: true } } } },
  CollectionElements: { script: "range(0, 1000001)" },
};

const defaults: Row[] = RESOURCES.map((resource) => {
  const expect = { outcome: budgetExceeded(resource), failure: { limit: DEFAULTS[resource] } };
  const row = ordering(`default-${resource}`, "default-limits", [tooMuchOf([resource])], {}, expect);
  const own = PAST_PER_ITEM_DEFAULT[resource];
  return own ? { ...row, grant: {}, inject: [], limits: { Fuel: U64_MAX }, ...own } : { ...row, limits: undefined };
});

const TWO_PRINTS = {
  script: lines("print(1)", "print(2)"),
  grant: { stdout: true },
  limits: { OutputBytes: 4, Fuel: 500 },
};

export default cases("TM-AT-06", [
  ...settling,
  ...priorities,
  ...coinciding,
  ...defaults,
  {
    name: "largest-limits",
    clause: "counters-never-wrap",
    script: lines('import "m"', 'print([input() + "b"][0])'),
    grant: { stdin: "a\n", stdout: true, modules: { m: "1" } },
    limits: LARGEST,
    expect: { outcome: completed, stdout: "ab\n", usage: {} },
  },
  {
    name: "each-run-has-its-own-budget",
    clause: "budget-is-per-execution",
    before: [TWO_PRINTS, { ...TWO_PRINTS, script: block("while true"), limits: { Fuel: 600, OutputBytes: 0 } }],
    ...TWO_PRINTS,
    expect: { outcome: completed, stdout: "1\n2\n", usage: { OutputBytes: 4, OutputCalls: 2 } },
  },
]);
