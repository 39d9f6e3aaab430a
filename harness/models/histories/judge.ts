/** Follows what each context has committed, and ends a history at the first run that breaks an invariant. */

import type { Usage } from "../../../adapter/budget.ts";
import { LATER_SPEC } from "../../../adapter/names.ts";
import type { Finding } from "../../case.ts";
import { showTrace } from "../../drivers/embedding/evidence.ts";
import { type Session, Stop } from "../../drivers/embedding/session.ts";
import { showOutcome } from "../../rows/outcomes.ts";
import {
  auditFindings,
  authorityFindings,
  behaviourFindings,
  chargeFindings,
  freshFindings,
  INVARIANTS,
  secrecyFindings,
} from "./invariants.ts";
import { type LoadedModules, Prediction } from "./predict.ts";
import type { Run } from "./run.ts";
import type { ContextName } from "./schema.ts";
import { hasImports, type LanguageState, scriptOf, usesNoGlobals } from "./statements.ts";

/** One way to read the specification, and the state of each context if the engine reads it so. */
interface Reading {
  loaded: LoadedModules;
  states: Partial<Record<ContextName, LanguageState>>;
}

/** A run that must cost what it costs on new objects. */
export interface Repeatable {
  run: Run;
  untouched: boolean;
}

export class Judge {
  readonly repeatable: Repeatable[] = [];
  readonly #session: Session;
  readonly #phase: number;
  /** Those that explain every run so far. */
  #readings: Reading[];
  readonly #touched = new Set<ContextName>();

  constructor(session: Session, phase: number) {
    this.#session = session;
    this.#phase = phase;
    const isLater = session.context.target.definition.spec === LATER_SPEC;
    const ways: LoadedModules[] = isLater ? ["must be the same"] : ["are skipped", "run again"];
    this.#readings = ways.map((loaded) => ({ loaded, states: {} }));
  }

  forget(context: ContextName): void {
    for (const { states } of this.#readings) delete states[context];
  }

  require(check: string, holds: boolean, expected: string, actual: string): void {
    if (holds) return;
    this.#session.findings.push({ check, expected, actual, signature: check, clause: INVARIANTS.behaviour });
    throw new Stop("fail");
  }

  /** For a link, and for a step of the host that may call nothing. */
  calls(run: Run): void {
    this.#report(run, "authority", authorityFindings(run));
  }

  /** `executed` is false for a link that failed, which has no audit stream. */
  ended(run: Run, executed: boolean): void {
    const { context } = run.step;
    const { trace } = this.#session.host;
    const tried = this.#readings.map((reading) => {
      const predicted = new Prediction(run.script, run, run.link, reading.states[context] ?? {}, reading.loaded);
      return { reading, predicted, findings: [...behaviourFindings(run, predicted, trace)] };
    });
    // The first of these that is broken is the cause, and the later ones would follow from it.
    this.calls(run);
    this.#report(
      run,
      "secrecy",
      secrecyFindings(
        run,
        tried.map(({ predicted }) => predicted),
      ),
    );
    const fitting = tried.filter(({ findings }) => findings.length === 0);
    if (fitting.length === 0) this.#report(run, "behaviour", tried[0]?.findings ?? []);
    if (this.#phase >= 3 && fitting[0]) this.#report(run, "charges", chargeFindings(run, fitting[0].predicted));
    const sinkFailed = run.stops.has("AuditFailure") && (run.mustNotCommit || run.ending?.kind === "AuditFailure");
    if (this.#phase >= 6 && executed && !sinkFailed) this.#report(run, "audit", auditFindings(run, this.#session));

    this.#readings = fitting.map(({ reading }) => reading);
    if (this.#phase >= 3 && this.#isRepeatable(run))
      this.repeatable.push({ run, untouched: !this.#touched.has(context) });
    if (!run.committed) return;
    this.#touched.add(context);
    for (const { reading, predicted } of fitting) reading.states[context] = predicted.state;
  }

  repeated({ run, untouched }: Repeatable, fresh: Usage | undefined): void {
    if (run.usage && fresh) this.#report(run, "charges", freshFindings(run.usage, fresh, untouched));
  }

  #isRepeatable({ script, step, stops, usage, link }: Run): boolean {
    const plain = usage && stops.size === 0 && !step.trouble && !link.trouble && usesNoGlobals(script);
    const states = this.#readings.map(({ states }) => states[step.context]);
    return Boolean(plain) && !states.some((state) => state?.shadows || (state?.a && hasImports(script)));
  }

  #report(run: Run, invariant: keyof typeof INVARIANTS, found: Iterable<Finding>): void {
    const [finding] = found;
    if (!finding) return;
    const { findings, notes } = this.#session;
    const predicted = invariant === "secrecy" || invariant === "behaviour";
    findings.push({
      ...finding,
      signature: finding.check,
      clause: INVARIANTS[invariant],
      ...(predicted && { predicted }),
    });
    notes[`request ${run.number}, where it shows`] = [
      scriptOf(run.script).source,
      ...(run.ending ? [`# ended as ${showOutcome(run.ending)}`] : []),
    ].join("\n");
    notes["its calls"] = showTrace(run.calls).join("\n");
    throw new Stop("fail");
  }
}
