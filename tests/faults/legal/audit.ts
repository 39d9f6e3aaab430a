import type { Patch } from "../patch.ts";

export default [
  {
    name: "audit-sends-each-event-alone-and-again",
    edits: [
      ["audit/journal.ts", "this.#sent = this.#count;\n    try {", "this.#sent = this.#acknowledged + 1;\n    try {"],
      ["audit/journal.ts", "submit([...this.#queue])", "submit([this.previous ?? [], this.#queue[0]].flat())"],
      [
        "audit/journal.ts",
        "const acknowledged = this.#queue.splice(",
        "this.previous = this.#queue[0];\n    const acknowledged = this.#queue.splice(",
      ],
    ],
  },
  {
    name: "audit-has-other-names-and-fields-of-its-own",
    edits: [
      ["audit/trail.ts", "function: name,", 'function: "core." + capability, span: String(Math.random()),'],
      ["audit/trail.ts", 'ruleId: denial ?? "Granted"', 'ruleId: "rule-1"'],
      [
        "audit/trail.ts",
        "outcome: outcome.kind,",
        'outcome: outcome.kind === "Exited" ? "Exited(" + outcome.code + ")" : outcome.kind,',
      ],
      [
        "audit/trail.ts",
        "operationId: this.#calls, callId: this.#calls++",
        "operationId: 2 * this.#calls, callId: 3 * this.#calls++",
      ],
      ["audit/trail.ts", "CHARGES_PER_FLUSH = 256", "CHARGES_PER_FLUSH = 200"],
      ["audit/service.ts", 'form: "HmacSha256", value: this.#digest(part.text)', 'form: "Omitted"'],
    ],
  },
  {
    name: "audit-takes-a-short-ack-for-an-error-and-says-no-more",
    edits: [
      ["audit/journal.ts", "!(throughSequence >= this.#acknowledged)", "throughSequence < this.#sent - 1"],
      [
        "audit/journal.ts",
        "if (this.#sent === this.#count) return;",
        "if (this.#sent === this.#count || this.#sinkIsBroken) return;",
      ],
    ],
  },
  {
    name: "audit-decides-each-file-call-twice-and-counts-reads-as-effects",
    edits: [
      [
        "audit/trail.ts",
        '{ name: "CapabilityDecision", ...ids,',
        `...(capability === "Filesystem" ? [{ name: "CapabilityDecision", ...ids, ...subject, action: "mount", decision, ruleId: "mount" }] : []),
      { name: "CapabilityDecision", ...ids,`,
      ],
      ["capabilities/dispatcher.ts", 'call.changesHost ? "Committed" : "None"', '"Committed"'],
    ],
  },
  {
    // SD 3.7 checks for a cancel before the audit start, and not again before the callback.
    name: "cancel-in-the-sink-lets-the-allowed-call-begin",
    edits: [
      [
        "capabilities/open-call.ts",
        "this.#control.check();\n    this.began = true;",
        "if (this.began || this.#terms.unmetered) this.#control.check();\n    this.began = true;",
      ],
    ],
  },
] satisfies Patch[];
