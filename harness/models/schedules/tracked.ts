/** What is known of one execution in a schedule, and so what it may answer. */
import type { Execution } from "../../drivers/embedding/execution.ts";
import type { Ticket } from "../../drivers/embedding/tickets.ts";

export const TERMINAL = "refused Terminal";
const INVALID = "refused InvalidState";
const PREEMPTED = "SchedulerPreempted";

/** Unknown while an execution ahead is stopping: that one may give up its slot at once, or at its next poll. */
export type SlotState = "active" | "queued" | "unknown";

export class Tracked {
  readonly letter: string;
  readonly execution: Execution;
  readonly tickets: Ticket[] = [];
  /** What the script has asked of the host. */
  readonly calls: string[] = [];
  /** What the last poll answered. */
  state: string | undefined;
  /** Those that were in line when it last ran a slice or became ready. No wait or pause takes it past them. */
  ahead = new Set<Tracked>();
  /** It waits for a ticket, and nothing has happened since that could put it in line. */
  outOfLine = false;
  paused = false;
  /** Its ticket has been given a result since the last poll. */
  answered = false;
  /** The outcomes that it may end with, once it has been cancelled or is late. */
  stopsAs: string[] = [];
  /** It has ended or been dropped, and holds no slot. */
  over = false;
  dropped = false;
  /** How many polls in a row were preempted while no other execution could have had the turn. */
  idlePreemptions = 0;
  /** A pause or resume since it was cancelled or became late may have ended it without a poll. */
  mayHaveEnded = false;

  constructor(letter: string, execution: Execution) {
    this.letter = letter;
    this.execution = execution;
  }

  get stopping(): boolean {
    return this.stopsAs.length > 0;
  }

  get openTicket(): Ticket | undefined {
    return this.tickets.find(({ completed }) => !completed);
  }

  /** Linking may take slices without taking turns. */
  get takesTurns(): boolean {
    return this.execution.prepared.link !== undefined || this.calls.length > 0;
  }

  /** Whether it could be waiting for a turn. Any wake, even a spurious one, may put it in line, unless it is paused. */
  get mayBeReady(): boolean {
    if (this.stopping || this.paused) return this.stopping;
    return this.execution.woken || !(this.openTicket || this.state === "AdmissionQueued");
  }

  /** The answers that a poll may give, and whether it may do work. */
  pollAllows(slot: SlotState): { states: string[]; work: boolean } {
    const idle = (...states: string[]) => ({ states, work: false });
    if (this.over) return idle(TERMINAL);
    const paused = this.paused ? ["paused", INVALID] : [];
    if (this.stopping) return idle(...this.stopsAs, ...paused, PREEMPTED, ...(this.mayHaveEnded ? [TERMINAL] : []));
    if (this.paused) return idle(...paused);
    if (slot === "queued") return idle("AdmissionQueued");
    if (this.openTicket) return idle("HostCallPending", PREEMPTED);
    const queued = slot === "unknown" ? ["AdmissionQueued"] : [];
    if (this.ahead.size > 0) return idle(PREEMPTED, ...queued);
    const states = ["SliceFuelExhausted", "HostCallPending", "ExplicitYield", PREEMPTED, "Completed"];
    return { states: [...states, ...queued], work: true };
  }

  /** The answers that `pause` (true) or `resume` (false) may give. */
  pausingAllows(pausing: boolean): string[] {
    if (this.over) return [TERMINAL];
    return [this.paused === pausing ? INVALID : "ok", ...(this.stopping ? [TERMINAL] : [])];
  }
}
