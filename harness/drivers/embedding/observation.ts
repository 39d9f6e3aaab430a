import type { Usage } from "../../../adapter/budget.ts";
import type { ExecutionRequest } from "../../../adapter/requests.ts";
import type { StepResult } from "../../../adapter/steps.ts";
import type { Call } from "../../../fakes/host.ts";
import type { Tree } from "../../../fakes/tree.ts";
import { isEffect, isLinking } from "../../rows/calls.ts";
import type { Seen } from "../../rows/judge.ts";
import type { Ledger } from "../../rows/ledger.ts";
import { type Ending, endingOf } from "../../rows/outcomes.ts";
import type { Run } from "../../rows/schema.ts";
import type { GrantedFakes } from "./grants.ts";

/** The reply of whichever step ended a run. */
export type LastReply =
  StepResult<"run"> | Exclude<StepResult<"compile">, { status: "ok" }> | Exclude<StepResult<"link">, { status: "ok" }>;

/** A script on its way to run: granted, compiled and, unless asked otherwise, linked. */
export interface Prepared {
  run: Run;
  /** The number in the names and IDs of its objects. */
  serial: number;
  fakes: GrantedFakes | undefined;
  linkFakes: GrantedFakes | undefined;
  script: string;
  linked: string;
  request: ExecutionRequest;
  /** Where its calls begin in the trace. */
  firstCall: number;
  compiled: StepResult<"compile">;
  link?: StepResult<"link">;
  /** Set if it did not get as far as running. */
  stopped?: LastReply;
}

function endingOfReply(reply: LastReply): Ending {
  switch (reply.status) {
    case "finished":
      return endingOf(reply.outcome);
    case "failed":
      return endingOf(reply.error);
    case "refused":
      return { kind: "Refused", code: reply.error.kind };
    case "invalid": {
      const [first] = reply.diagnostics;
      return { kind: "CompileError", code: first?.code, message: first?.safeMessage, line: first?.line ?? undefined };
    }
  }
}

/** What one run did, from its compile to its end. */
export class Observation implements Seen {
  readonly prepared: Prepared;
  readonly reply: LastReply;
  readonly calls: Call[];
  readonly ending: Ending;
  readonly stdout: string;
  readonly usage: Usage | undefined;

  constructor(prepared: Prepared, reply: LastReply, calls: Call[]) {
    this.prepared = prepared;
    this.reply = reply;
    this.calls = calls;
    this.ending = endingOfReply(reply);
    this.stdout = prepared.fakes?.stdout?.text ?? "";
    this.usage = reply.status === "finished" ? reply.usage : undefined;
  }

  get ledger(): Ledger {
    const { reply } = this;
    const ended = reply.status === "finished" ? reply.outcome : reply.status === "failed" ? reply.error : undefined;
    const end = ended?.kind === "LinkError" ? ended.error : ended;
    return {
      limits: this.prepared.run.limits ?? {},
      ran: reply.status === "finished",
      onDisk: Object.values(this.prepared.fakes?.spec.mounts ?? {}).some(({ osPath }) => osPath !== undefined),
      usage: this.usage,
      failure: end?.kind === "BudgetExceeded" ? end.failure : undefined,
    };
  }

  /** Whether it ended before its first statement: it did not compile, link or start. */
  get turnedAway(): boolean {
    const { kind } = this.ending;
    if (this.reply.status !== "finished" || kind === "LinkError" || kind === "Denied") return true;
    return kind === "HostError" && this.calls.filter(isEffect).every(isLinking);
  }

  errorText(): string {
    return JSON.stringify(this.reply, null, 1);
  }

  trees(): Record<string, { before: Tree; after: Tree }> {
    const { fakes } = this.prepared;
    const mounts = [...(fakes?.directories ?? [])];
    return Object.fromEntries(
      mounts.map(([mount, fake]) => [
        mount,
        { before: fakes?.spec.mounts?.[mount]?.files ?? {}, after: fake.snapshot() },
      ]),
    );
  }
}
