/** The reference behind adapters that refuse, ignore or garble everything. */
import type { EmbeddingAdapter, StepResult } from "../../adapter/steps.ts";
import reference from "../../impl/adapter/index.ts";

type Outcome = Extract<StepResult<"run">, { status: "finished" }>["outcome"];

const text = { debug: "no", display: "no" };
const refusal = () => ({ status: "refused", error: { kind: "InvalidState" } }) as const;

/** Runs an empty script in place of each, and gives `outcome` for it. */
function answering(outcome: Outcome): EmbeddingAdapter {
  const ended = <R extends { status: string }>(reply: R): R =>
    reply.status === "finished" ? { ...reply, outcome, text } : reply;
  return {
    ...reference,
    compile: (params, host) => reference.compile({ ...params, source: "" }, host),
    run: (params, host) => ended(reference.run(params, host)),
    poll: (params, host) => ended(reference.poll(params, host)),
  };
}

function raising(code: string): EmbeddingAdapter {
  return answering({ kind: "RuntimeError", error: { code, safeMessage: "no", line: 1, trace: [] } });
}

const denial = { code: "CapabilityNotGranted", capability: "ModuleResolver", operation: "import" } as const;

export const HOPELESS: Record<string, EmbeddingAdapter> = {
  "builds nothing": { ...reference, buildEngine: refusal, buildCapabilities: refusal },
  "compiles nothing": {
    ...reference,
    compile: () => ({ status: "invalid", diagnostics: [{ code: "Parse", line: 1, safeMessage: "no" }] }),
  },
  "links nothing": {
    ...answering({ kind: "Denied", denial }),
    link: () => ({ status: "failed", error: { kind: "Denied", denial }, text }),
  },
  "starts nothing": { ...reference, run: refusal, start: refusal },
  ...Object.fromEntries(
    ["capability", "sandbox", "host", "argument", "name"].map((code) => [`raises ${code}`, raising(code)]),
  ),
  "fails inside": answering({ kind: "InternalFailure", safeMessage: "no" }),
  "is always cancelled": answering({ kind: "Cancelled" }),
  "ignores scripts": answering({ kind: "Completed" }),
  "garbles scripts": {
    ...reference,
    compile: (params, host) => reference.compile({ ...params, source: 'print("garbled")' }, host),
  },
  "garbles replies": { ...reference, run: () => "garbled" as never, poll: () => "garbled" as never },
};
