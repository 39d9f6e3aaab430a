/** Rules that hold in the plainest mode, and are broken in one other. */
import { after, before, fault } from "../fault.ts";
import { dispatcher, execution, hostFunctions, openCall, processBuiltins } from "./budgets/parts.ts";

const OPEN_CALL = "capabilities/open-call.ts";
const EXECUTION = "execution/execution.ts";

/** `open.waited` tells that a result came through a ticket. */
const MARK_WAIT = [
  after(OPEN_CALL, "  detached = false;", "  waited = false;"),
  before(OPEN_CALL, "    let result = ticket.tryTake();", "    this.waited = true;"),
];

export default [
  fault(
    "late-result-skips-its-cap",
    "host-result-smaller-limit",
    ...MARK_WAIT,
    openCall("if (cap !== undefined && bytes > cap", "if (!this.waited && cap !== undefined && bytes > cap"),
  ),
  fault(
    "late-line-is-not-counted-as-input",
    "input-bytes-boundary",
    ...MARK_WAIT,
    openCall("InputBytes: this.#terms.readsInput ?", "InputBytes: this.#terms.readsInput && !this.waited ?"),
  ),
  fault(
    "unlinked-start-adds-the-last-grants",
    "import-without-resolver-is-denied",
    before(EXECUTION, "    this.#scheduler = engine.scheduler;", "    const kept = context as { grants?: object };"),
    execution(
      "    this.#context = context;",
      `    this.#context = context;
    this.#linkGrants = { ...kept.grants, ...invocation.grants };
    kept.grants = invocation.grants;`,
    ),
    after(EXECUTION, "  #polls = 0;", "  #linkGrants;"),
    execution("new Linker(meters, this.#runtime.invocation.grants)", "new Linker(meters, this.#linkGrants)"),
  ),
  fault(
    "linked-script-keeps-its-first-arguments",
    "args-come-from-the-request",
    execution("[...(request.arguments ?? [])]", "(program.firstArguments ??= [...(request.arguments ?? [])])"),
  ),
  fault(
    "cancelled-run-leaves-its-grants-behind",
    "default-set-is-empty",
    execution("grants: grantsOf(capabilities),", "grants: context.unreleased ?? grantsOf(capabilities),"),
    after(
      EXECUTION,
      "    this.#outcome = outcome;",
      '    this.#context.unreleased = outcome.kind === "Cancelled" ? this.#runtime.invocation.grants : undefined;',
    ),
  ),
  fault(
    "audited-call-skips-its-own-cost",
    "host-cost-is-charged",
    dispatcher("(granted ? (call.fuel ?? 0n) : 0n)", "(granted && !this.audit ? (call.fuel ?? 0n) : 0n)"),
  ),
  fault(
    "failed-run-gets-its-output-refunded",
    "output-bytes-boundary",
    after(
      EXECUTION,
      '    this.#state = "terminal";',
      '    if (this.#outcome?.kind === "RuntimeError") this.#meters.ledger.accounts.OutputBytes.used = 0n;',
    ),
  ),
  fault(
    "exit-in-a-function-skips-its-range",
    "exit-code-is-checked",
    processBuiltins(
      "if (code < 0n || code > MAX_EXIT_CODE)",
      "if (runtime.callDepth === 0 && (code < 0n || code > MAX_EXIT_CODE))",
    ),
  ),
  fault(
    "result-cap-holds-at-top-level-only",
    "host-result-smaller-limit",
    hostFunctions(
      "descriptor.cost.maxResultBytes ?? undefined",
      "runtime.callDepth > 0 ? undefined : (descriptor.cost.maxResultBytes ?? undefined)",
    ),
  ),
];
