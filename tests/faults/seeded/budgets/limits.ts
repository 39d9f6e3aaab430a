import type { Resource } from "../../../../adapter/names.ts";
import { fault } from "../../fault.ts";
import type { Fault } from "../../patch.ts";
import { callContext, dispatcher, execution, fitsUnless, ledger, openCall, resources } from "./parts.ts";

const BOUNDARIES: Record<Resource, string> = {
  Fuel: "fuel-stops-before-the-effect",
  HeapBytes: "heap-boundary",
  SingleStringBytes: "single-string-boundary",
  StringAllocations: "string-totals-boundary",
  StringBytes: "string-totals-boundary",
  SingleSourceBytes: "single-source-boundary",
  SourceCount: "source-count-boundary",
  SourceBytes: "source-bytes-boundary",
  ImportCount: "import-count-boundary",
  ImportBytes: "import-bytes-boundary",
  CollectionElements: "collection-boundary",
  InputCalls: "input-calls-boundary",
  InputBytes: "input-bytes-boundary",
  OutputCalls: "output-calls-boundary",
  OutputBytes: "output-bytes-boundary",
  HostCalls: "host-calls-boundary",
  HostRequestBytes: "host-request-boundary",
  HostResponseBytes: "host-response-boundary",
  HostCallBytes: "host-call-bytes-boundary",
};

/** Each resource is off by one, alternately too lax and too strict. */
const offByOne = Object.entries(BOUNDARIES).map(([resource, clause], index) => {
  const [name, slack] = index % 2 === 0 ? ["one-too-many", "1n"] : ["one-too-few", "-1n"];
  const condition = `amount > 0n && total > account.limit + (account.resource === "${resource}" ? ${slack} : 0n)`;
  return fault(`${resource.replace(/\B[A-Z]/g, "-$&").toLowerCase()}-${name}`, clause, fitsUnless(condition));
});

export default [
  ...offByOne,
  fault(
    "zero-limit-means-default",
    "output-bytes-boundary input-calls-boundary",
    ledger("limits[resource] ?? DEFAULT_LIMITS", "limits[resource] || DEFAULT_LIMITS"),
  ),
  fault(
    "limits-apply-to-each-call",
    "file-write-boundary host-request-boundary",
    fitsUnless('(account.resource === "HostRequestBytes" ? amount : total) > account.limit'),
  ),
  fault(
    "failure-reports-the-total",
    "budget-failure-fields",
    ledger("total > U64_MAX ? U64_MAX : amount", "total > U64_MAX ? U64_MAX : total"),
  ),
  fault(
    "counters-wrap",
    "counters-never-wrap host-cost-overflow",
    fitsUnless("BigInt.asUintN(64, total) > account.limit"),
  ),
  fault("counters-are-floats", "counters-never-wrap", fitsUnless("Number(total) > Number(account.limit)")),
  fault("last-limit-is-reported", "limit-priority", ledger("rankOf(a) - rankOf(b)", "rankOf(b) - rankOf(a)")),
  fault("default-host-calls-is-unbounded", "default-limits", resources("HostCalls: 10_000n", "HostCalls: U64_MAX")),
  fault(
    "default-string-limit-is-decimal",
    "default-limits",
    resources("SingleStringBytes: 8n * MIB", "SingleStringBytes: 8_000_000n"),
  ),
  fault(
    "reservation-is-not-checked",
    "reservation-boundary",
    ledger("    this.ensure(amounts);\n    const held", "    const held"),
    callContext(
      'this.#ledger.spend(used, "HostCall");',
      'for (const [name, amount] of Object.entries(used)) this.#ledger.book(this.#ledger.accounts[name], amount, "HostCall");',
    ),
  ),
  fault(
    "reservation-is-taken-piecemeal",
    "reservation-is-atomic",
    ledger("    this.ensure(amounts);\n    const held", "    const held"),
    ledger(
      "of held) this.accounts[resource].reserved += amount;",
      "of held) {\n this.require(this.accounts[resource], amount);\n this.accounts[resource].reserved += amount;\n}",
    ),
  ),
  fault(
    "commit-takes-the-whole-reservation",
    "unused-reservation-is-refunded",
    callContext('spend(used, "HostCall")', 'spend(Object.keys(used).length > 0 ? reserved : used, "HostCall")'),
  ),
  fault(
    "refund-commits",
    "unused-reservation-is-refunded",
    callContext("refund: () => commit({})", "refund: () => commit()"),
  ),
  fault("unsettled-reservation-is-forgiven", "unsettled-reservation", callContext("this.#unsettled.size > 0", "false")),
  fault(
    "usage-carries-over-to-the-next-run",
    "budget-is-per-execution",
    execution(
      "    this.#meters = meters;",
      "    this.#meters = meters;\n    meters.ledger.accounts.OutputBytes.used = context.output?.used ?? 0n;\n    context.output = meters.ledger.accounts.OutputBytes;",
    ),
  ),
  fault(
    "denied-call-is-not-counted",
    "denied-call-is-counted",
    dispatcher("{ HostCalls: 1n,", "{ HostCalls: granted ? 1n : 0n,"),
  ),
  ...["env", "exit", "is_dir"].map((name) =>
    fault(
      `${name}-is-no-host-call`,
      "host-calls-boundary",
      dispatcher("{ HostCalls: 1n,", `{ HostCalls: call.name === "${name}" ? 0n : 1n,`),
    ),
  ),
  fault(
    "failed-call-is-refunded",
    "sent-request-is-not-refunded",
    dispatcher(
      "      effectStatus ??=",
      "      if (!call.unmetered) this.#ledger.accounts.HostCalls.used--;\n      effectStatus ??=",
    ),
  ),
  fault(
    "call-bytes-leave-out-the-response",
    "host-call-bytes-boundary",
    ledger(" + (amounts.HostResponseBytes ?? 0n);", ";"),
  ),
  fault(
    "input-is-no-response",
    "host-response-boundary",
    openCall(
      "? bytes : 0n, HostResponseBytes: bytes",
      "? bytes : 0n, HostResponseBytes: this.#terms.readsInput ? 0n : bytes",
    ),
  ),
] satisfies Fault[];
