import { OPERATIONS } from "../../../harness/catalog/operations.ts";
import { fault } from "../fault.ts";
import type { Edit, Fault } from "../patch.ts";

const inFile =
  (file: string) =>
  (find: string, replace: string): Edit => [file, find, replace];
const trail = inFile("audit/trail.ts");
const journal = inFile("audit/journal.ts");
const service = inFile("audit/service.ts");
const dispatcher = inFile("capabilities/dispatcher.ts");
const execution = inFile("execution/execution.ts");
const hostFunctions = inFile("runtime/host-functions.ts");
const files = inFile("builtins/files.ts");
const builtins = inFile("builtins/process.ts");

function faults(table: Record<string, [clause: string, ...edits: Edit[]]>): Fault[] {
  return Object.entries(table).map(([name, row]) => fault(`audit-${name}`, ...row));
}

const OPEN_CALL = "this.audit?.callStarted(";
const AWAIT_ALLOW = 'if (this.audit) yield "audit";\n      const value';
const AWAIT_FINISH = 'if (this.audit) yield "audit";\n    this.#control.check();';
const FLUSH_BEFORE_CALL = "this.flushCharges();\n    const ids";
const FORCE_TERMINAL = 'this.journal.force({\n      name: "Terminal",';
const ROLL_BACK = "if (commits(outcome)) this.#runtime.transaction.rollBack();";
const DIGEST = 'createHmac("sha256", this.#pathKey).update(path)';
const MESSAGE_ID = "return { ...coded(code), line, frames";

const unaudited = (condition: string): Edit => dispatcher(OPEN_CALL, `if (!(${condition})) ${OPEN_CALL}`);
const unawaited = (condition: string): Edit =>
  dispatcher(AWAIT_ALLOW, AWAIT_ALLOW.replace("this.audit", `this.audit && !(${condition})`));

const stream = faults({
  ...Object.fromEntries(
    OPERATIONS.map(({ name }) => [
      `skips-${name.replaceAll("_", "-")}`,
      ["audit-call-has-three-events", unaudited(`call.name === "${name}"`)],
    ]),
  ),
  "skips-imports": ["audit-covers-imports", unaudited("call.unmetered")],
  "skips-denied-imports": ["audit-covers-imports", unaudited("call.unmetered && call.authority instanceof Denied")],
  "skips-denials": ["audit-denial-has-three-events", unaudited("call.authority instanceof Denied")],
  "skips-unknown-mounts": ["audit-denial-has-three-events", unaudited('call.authority?.code === "ResourceNotGranted"')],
  "logs-a-repeated-denial-once": [
    "audit-denial-has-three-events",
    unaudited("call.authority instanceof Denied && this.last === (this.last = call.name)"),
  ],
  "denial-finishes-as-an-error": [
    "audit-denial-has-three-events",
    dispatcher('outcome: "Denied"', 'outcome: "HostError"'),
  ],
  "failed-call-stays-open": [
    "audit-failure-closes-the-call",
    dispatcher(
      "this.audit?.callFinished({ ...endOf",
      "if (error instanceof AdapterError) this.audit?.callFinished({ ...endOf",
    ),
  ],
  "failed-call-reads-as-success": [
    "audit-failure-closes-the-call",
    dispatcher(
      'outcome: "HostError", errorCode: error.toHostError',
      'outcome: "Success", errorCode: error.toHostError',
    ),
  ],
  "change-recorded-as-no-effect": [
    "audit-call-has-three-events",
    dispatcher('call.changesHost ? "Committed" : "None"', '"None"'),
  ],
  "call-ids-start-at-one": ["audit-call-ids", trail("#calls = 0;", "#calls = 1;")],
  "call-id-is-reused": ["audit-call-ids", trail("callId: this.#calls++", "callId: this.#calls")],
  "omits-the-size-of-responses": [
    "audit-counts-payload-bytes",
    trail("responseBytes: payloadSize(response)", "responseBytes: 0n"),
  ],
  "sequence-runs-on-across-executions": [
    "audit-sequence-is-unbroken",
    journal("this.#service = service;", "this.#service = service;\n    this.#count = this.#sent = service.next ?? 0;"),
    journal("this.#bytes += bytes;", "this.#bytes += bytes;\n    this.#service.next = this.#count;"),
  ],
  "envelope-has-another-hash": [
    "audit-envelope",
    execution("executionId, hash, () =>", "executionId, capabilities.id, () =>"),
  ],
  "started-always-says-tree": ["audit-begins-with-started", execution("started(backend,", 'started("tree",')],
  "no-terminal-after-a-panic": [
    "audit-ends-with-terminal",
    trail(FORCE_TERMINAL, `if (outcome.kind !== "InternalFailure") ${FORCE_TERMINAL}`),
  ],
  "no-terminal-for-a-dropped-handle": [
    "audit-ends-with-terminal",
    execution(
      'if (!this.#outcome) this.#stop(new Halt({ kind: "Cancelled" }));',
      'this.#audit?.journal.abandon("SinkFailed");\n      if (!this.#outcome) this.#stop(new Halt({ kind: "Cancelled" }));',
    ),
    execution("      this.#awaitTerminal();\n", ""),
  ],
  "exit-reads-as-not-committed": [
    "audit-terminal-tells-the-outcome",
    trail("contextCommitted: commits(outcome)", 'contextCommitted: outcome.kind === "Completed"'),
  ],
  "rollback-hides-host-effects": [
    "audit-terminal-tells-the-outcome",
    trail("MayRemain: this.#hostEffects", "MayRemain: this.#hostEffects && commits(outcome)"),
  ],
  "terminal-holds-every-frame": [
    "audit-terminal-tells-the-outcome",
    trail("trace.slice(0, MAX_TERMINAL_FRAMES)", "trace"),
  ],
  "records-a-compile-error": [
    "audit-covers-executions-only",
    [
      "engine.ts",
      "return compileScript(this.#parts, source);",
      `const compiled = compileScript(this.#parts, source);
    const envelope = { schemaVersion: 1, executionId: 1n, sourceHash: "0".repeat(64), languageRevision: "", sequence: 0, timestamp: 0n };
    if (!compiled.ok) this.#parts.audit?.sink.submit([{ ...envelope, event: { name: "Other", engineName: "CompileFailed" } }]);
    return compiled;`,
    ],
  ],
  "last-charges-are-lost": ["audit-charges-add-up", execution("this.#audit?.flushCharges();", "")],
  "charges-are-not-merged": ["audit-charges-are-merged", trail("CHARGES_PER_FLUSH = 256", "CHARGES_PER_FLUSH = 1")],
  "charges-wait-past-a-call": ["audit-charges-are-merged", trail(FLUSH_BEFORE_CALL, "const ids")],
  "bills-the-script": [
    "audit-costs-no-script-budget",
    dispatcher("const fuel = HOST_CALL.amount +", "const fuel = (this.audit ? 3n : 0n) + HOST_CALL.amount +"),
  ],
  "yield-comes-before-its-charges": [
    "audit-records-yields",
    trail("this.flushCharges();\n    this.#pausedFor", "this.#pausedFor"),
  ],
  "pending-call-is-no-yield": [
    "audit-records-yields",
    trail("if (this.#pausedFor === reason)", 'if (this.#pausedFor === reason || reason === "HostCallPending")'),
  ],
  "never-resumes": ["audit-records-yields", trail("if (reason) this.#append", "if (false) this.#append")],
  "pause-is-not-recorded": [
    "audit-records-pauses",
    trail("if (this.#pausedFor === reason)", 'if (this.#pausedFor === reason || reason === "HostPaused")'),
  ],
});

const delivery = faults({
  "runs-before-started-is-acknowledged": [
    "audit-started-precedes-work",
    trail('mode: "Live",\n    });\n    this.journal.requireAcknowledgement();', 'mode: "Live",\n    });'),
  ],
  "file-effect-precedes-the-ack": ["audit-allow-precedes-effect", unawaited('call.capability === "Filesystem"')],
  "read-precedes-the-ack": ["audit-allow-precedes-effect", unawaited("!call.changesHost && !call.unmetered")],
  "host-function-precedes-the-ack": ["audit-allow-precedes-effect", unawaited('call.capability === "HostFunction"')],
  "import-precedes-the-ack": ["audit-allow-precedes-effect", unawaited("call.unmetered")],
  "result-precedes-the-ack": ["audit-finish-precedes-result", dispatcher(AWAIT_FINISH, "this.#control.check();")],
  "denial-is-caught-before-the-ack": [
    "audit-denial-has-three-events",
    dispatcher(AWAIT_FINISH, AWAIT_FINISH.replace("this.audit", 'this.audit && result.status !== "denied"')),
  ],
  "failure-reads-as-cancelled": [
    "audit-fails-closed",
    execution('this.#outcome = { kind: "AuditFailure", cause };', 'this.#outcome = { kind: "Cancelled" };'),
  ],
  "retries-a-failed-sink-and-goes-on": [
    "audit-fails-closed",
    journal("} catch {\n", "} catch {\n      if ((this.retries = (this.retries ?? 0) + 1) < 3) return;\n"),
  ],
  "late-failure-counts-as-an-ack": [
    "audit-fails-closed",
    journal(
      'else this.abandon("SinkFailed");',
      "else this.#acknowledge({ executionId: this.#executionId, throughSequence: this.#sent - 1 });",
    ),
  ],
  "ignores-failure-of-the-last-event": [
    "audit-fails-closed",
    execution("this.#failClosed(this.#outcome as Outcome);", ""),
  ],
  "keeps-state-when-the-last-event-fails": ["audit-failure-rolls-back", execution(ROLL_BACK, "")],
  "keeps-state-when-the-last-event-of-an-exit-fails": [
    "audit-failure-rolls-back",
    execution(ROLL_BACK, ROLL_BACK.replace("commits(outcome)", 'outcome.kind === "Completed"')),
  ],
  "accepts-a-foreign-ack": ["audit-checks-acknowledgements", journal("foreign || unsent", "unsent")],
  "accepts-an-ack-one-too-far": [
    "audit-checks-acknowledgements",
    journal("throughSequence >= this.#sent", "throughSequence > this.#sent"),
  ],
  "takes-any-ack-for-the-whole-batch": [
    "audit-checks-acknowledgements",
    journal("splice(0, throughSequence + 1 - this.#acknowledged)", "splice(0)"),
  ],
  "pending-counts-as-an-ack": [
    "audit-waits-for-the-sink",
    journal(
      "this.#ticket = answer;",
      "this.#acknowledge({ executionId: this.#executionId, throughSequence: this.#sent - 1 });",
    ),
  ],
  "sink-never-wakes-the-execution": ["audit-waits-for-the-sink", journal("answer.registerWaker(this.#waker);", "")],
  "backpressure-ends-as-a-plain-deadline": [
    "audit-wait-has-a-deadline",
    execution(
      'journal.abandon("BackpressureDeadline");',
      '{\n      journal.abandon("BackpressureDeadline");\n      journal.failure = undefined;\n    }',
    ),
  ],
  "drops-events-past-the-budget": [
    "audit-budget-fails-closed",
    journal(
      'closing > this.#service.maxEvents) this.fail("BudgetExceeded");',
      "closing > this.#service.maxEvents) return false;",
    ),
  ],
  "keeps-no-room-to-close-a-call": ["audit-budget-fails-closed", trail("this.#openCall ? 2 : 1", "1")],
  "has-no-byte-budget": ["audit-budget-fails-closed", journal("this.#bytes + bytes > this.#service.maxBytes", "false")],
  "truncates-a-long-field": [
    "audit-event-size-is-bounded",
    service("value: part.text };", "value: part.text.slice(0, 1024) };"),
  ],
  "sink-may-re-enter": [
    "audit-sink-cannot-re-enter",
    ["engine.ts", 'if (!this.#parts.scheduler.idle) throw new StartError("ConcurrentRunRequiresPolling");', ""],
  ],
});

const caught = faults({
  "failure-is-a-catchable-host-error": [
    "audit-failure-is-not-caught",
    dispatcher(
      AWAIT_FINISH,
      `this.audit?.journal.settle();
    if (this.audit?.journal.failure) return { status: "failed", error: AdapterError.host("audit", "the sink failed") };
    ${AWAIT_FINISH}`,
    ),
  ],
});

const authority = faults({
  "warns-of-wide-authority-by-an-event": [
    "audit-has-eight-events",
    execution(
      "this.#audit.started(backend, capabilities.id);",
      `this.#audit.started(backend, capabilities.id);
    const wide = invocation.grants.Filesystem && invocation.grants.Environment;
    if (wide) this.#audit.journal.force({ name: "Other", engineName: "LegacyAuthorityWarning" });`,
    ),
  ],
  "policy-hash-is-the-empty-sets": [
    "audit-shows-the-authority",
    execution("backend, capabilities.id)", "backend, CapabilitySet.empty().id)"),
  ],
});

const ARGUMENT = "payload.sized(payloadClassOf(argumentPolicy(descriptor, index)), payloadBytes(value));";
const RESULT = "[payload.sized(payloadClassOf(descriptor.resultAudit), payloadBytes(result))]";

const secrecy = faults({
  "shows-int-arguments": [
    "audit-obeys-value-policies",
    hostFunctions(ARGUMENT, `typeof value === "bigint" ? payload.public(String(value)) : ${ARGUMENT}`),
  ],
  "shows-dict-keys": [
    "audit-obeys-value-policies",
    hostFunctions(
      ARGUMENT,
      `value?.[0] instanceof Map ? payload.identifier([...value[0].keys()].join()) : ${ARGUMENT}`,
    ),
  ],
  "digests-length-only-results": [
    "audit-obeys-value-policies",
    hostFunctions(RESULT, `descriptor.resultAudit === "LengthOnly" ? [payload.path(String(result))] : ${RESULT}`),
  ],
  "shows-the-end-of-a-secret-variable": [
    "audit-omits-bodies",
    builtins("found ? [payload.sized(", "found ? [payload.public(found.value.slice(-4)), payload.sized("),
  ],
  "shows-sensitive-variables": [
    "audit-omits-bodies",
    builtins(
      "found ? [payload.sized(",
      'found ? [found.classification !== "Secret" ? payload.public(found.value) : payload.sized(',
    ),
  ],
  "has-a-checksum-of-output": [
    "audit-omits-bodies",
    builtins(
      'request: [payload.sized("Body", line.bytes)]',
      'request: [payload.sized("Body", line.bytes), payload.public(String(Buffer.from(line.join()).reduce((sum, byte) => sum ^ byte)))]',
    ),
  ],
  "shows-written-text-in-base64url": [
    "audit-omits-bodies",
    files('payload.sized("Body", content.bytes)', 'payload.public(Buffer.from(content.join()).toString("base64url"))'),
  ],
  "shows-denied-paths": [
    "audit-hides-paths",
    trail(
      'ruleId: denial ?? "Granted"',
      'ruleId: denial ? denial + (resource[0]?.class === "Path" ? resource[0].text : "") : "Granted"',
    ),
  ],
  "shows-error-messages": [
    "audit-omits-error-text",
    trail(MESSAGE_ID, "return { ...coded(code), message: outcome.error.safeMessage, line, frames"),
  ],
  "shows-panic-messages": [
    "audit-omits-error-text",
    dispatcher('errorCode: "InternalFailure"', "errorCode: String(error)"),
  ],
  "path-key-is-built-in": ["audit-digests-are-keyed", service("randomBytes(32)", '"tsumugi-audit-default-key"')],
  "path-digest-is-a-plain-hash": [
    "audit-hides-paths",
    service(DIGEST, 'createHash("sha256").update(path)'),
    service("{ createHmac,", "{ createHash,"),
  ],
  "path-digest-leaves-out-the-path": [
    "audit-digests-are-keyed",
    service(DIGEST, 'createHmac("sha256", this.#pathKey)'),
  ],
});

export default [...stream, ...delivery, ...caught, ...authority, ...secrecy];
