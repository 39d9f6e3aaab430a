/** One link or execution of a history: what it asked for, what was done to it, and what it did. */
import type { Usage } from "../../../adapter/budget.ts";
import type { U128 } from "../../../adapter/data.ts";
import { u128 } from "../../../fakes/function.ts";
import type { Call } from "../../../fakes/host.ts";
import type { Ticket } from "../../drivers/embedding/tickets.ts";
import type { Ending } from "../../rows/outcomes.ts";
import { type EngineName, engineOf } from "./authority.ts";
import type { RunStep, SetName, Trouble } from "./schema.ts";
import type { Caller } from "./stamping.ts";

export class Run implements Caller {
  readonly number: number;
  readonly id: U128;
  readonly step: RunStep;
  readonly script: string[];
  readonly engine: EngineName;
  readonly set: SetName;
  readonly trouble: Trouble | undefined;
  readonly asked: string[] = [];
  fallibleCalls = 0;
  /** Those made during its own steps. */
  readonly calls: Call[] = [];
  /** The request whose resolver gave it its modules: itself, if it is unlinked. */
  link: Run = this;
  token: string | undefined;
  sourceHash = "";
  graphHash: string | undefined;
  /** Where it begins in the host's trace. */
  firstCall = 0;
  readonly tickets: Ticket[] = [];
  /** How many calls could have set off its trouble so far. */
  chances = 0;
  /** The outcomes that it may have in place of its script's own. */
  readonly stops = new Set<Ending["kind"]>();
  mustNotCommit = false;
  /** Where in the trace it was cancelled, became late or panicked. */
  stoppedAt: number | undefined;
  /** The call that it was making then. */
  stoppedIn: Call["method"] | undefined;
  ending: Ending | undefined;
  usage: Usage | undefined;
  /** The engine's whole last reply. */
  text = "";

  constructor(number: number, step: RunStep, script: string[]) {
    this.number = number;
    this.id = u128(0xe000 + number);
    this.step = step;
    this.script = script;
    this.engine = engineOf(step.context);
    this.set = step.set;
    this.trouble = step.trouble;
    if (step.trouble?.kind === "limit") this.stops.add("BudgetExceeded");
  }

  get committed(): boolean {
    return this.ending?.kind === "Completed" || this.ending?.kind === "Exited";
  }

  get limits(): Record<string, string> {
    return this.trouble?.kind === "limit" ? { [this.trouble.resource]: `${this.trouble.amount}` } : {};
  }

  /** `within` is the call of its own that it is making. */
  stop(kind: Ending["kind"], at: number, within?: Call["method"]): void {
    this.stops.add(kind);
    // The sink may be taking the events of an outcome that is settled, and a last call may outlast the deadline.
    this.mustNotCommit ||= !within || (within !== "audit.submit" && kind !== "DeadlineExceeded");
    if (this.stoppedAt === undefined) [this.stoppedAt, this.stoppedIn] = [at, within];
  }
}
