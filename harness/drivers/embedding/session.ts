/** One case's use of an engine: its objects, its runs, and what was found wrong. */

import { isDeepStrictEqual } from "node:util";
import type { Budget } from "../../../adapter/budget.ts";
import type { U128 } from "../../../adapter/data.ts";
import type { HostFunction } from "../../../adapter/grants.ts";
import type { HostMethod, HostReply } from "../../../adapter/host.ts";
import type { Backend } from "../../../adapter/names.ts";
import type { StepName, StepParams, StepResult } from "../../../adapter/steps.ts";
import { FakeAuditSink } from "../../../fakes/audit.ts";
import { descriptor, FakeFunction, u128 } from "../../../fakes/function.ts";
import { FakeHost } from "../../../fakes/host.ts";
import type { CaseContext, Evidence, Finding, Verdict } from "../../case.ts";
import { narrate } from "../../narration.ts";
import { judge, show } from "../../rows/judge.ts";
import { showOutcome } from "../../rows/outcomes.ts";
import type { EngineSetup, Expectation, FunctionSpec, Grants, Run } from "../../rows/schema.ts";
import { accountFindings } from "./accounts.ts";
import type { Embedding } from "./connection.ts";
import { inputsOf, showTrace } from "./evidence.ts";
import { GrantedFakes, nameOf } from "./grants.ts";
import { authorityFinding, backendFinding, chunkFinding, pathFinding } from "./invariants.ts";
import { type LastReply, Observation, type Prepared } from "./observation.ts";

/** The handles of the objects that `build` makes, for steps and orders that name them. */
export const ENGINE = "engine";
export const CONTEXT = "context";
export const MANUAL_CLOCK = "monotonic";

/** Objects made aside are numbered from here, so that a row's own keep the names by which its orders know them. */
const FIRST_ASIDE = 0x800;

/** Ends a case early: it has failed beyond going on, its set-up failed, or this target or machine cannot show it. */
export class Stop extends Error {
  readonly status: "fail" | "blocked" | "skipped";

  constructor(status: Stop["status"], reason = "") {
    super(reason);
    this.status = status;
  }
}

export class Session {
  readonly context: CaseContext;
  readonly embedding: Embedding;
  readonly backend: Backend;
  readonly host = new FakeHost();
  readonly sink = new FakeAuditSink();
  readonly findings: Finding[] = [];
  readonly observations: Observation[] = [];
  /** Shown with a failure. */
  readonly notes: Record<string, string> = {};
  /** Each reply that turned down a set-up step, whole. */
  readonly refusals: string[] = [];
  /** The secrets of a run that has begun and has not ended, and the first set that is its own. */
  unjudged: { hidden: string[]; fromSet: number } | undefined;
  /** Stands between the fakes and the engine: the trace keeps what a fake said, and the engine gets what this returns. */
  relay: (<T>(method: HostMethod, reply: HostReply<T>) => HostReply<T>) | undefined;
  /** Whether an execution has been polled. */
  polled = false;
  /** The calls before this one belong to runs that have ended, perhaps under an execution ID that is used again. */
  #accounted = 0;
  readonly #ownSerials = { set: 0, run: 0 };
  readonly #asideSerials = { set: FIRST_ASIDE, run: FIRST_ASIDE };
  #serials = this.#ownSerials;
  #realStdout = "";
  #setup: EngineSetup = {};
  #functions: HostFunction[] = [];
  readonly #sets: GrantedFakes[] = [];
  readonly #runs: { run: Run; grant: Grants | undefined; context: string }[] = [];
  /** The run that the first finding is about. */
  #subject: Observation | undefined;

  constructor(context: CaseContext, embedding: Embedding) {
    this.context = context;
    this.embedding = embedding;
    this.backend = context.backend;
  }

  /** Resets the engine and gives it fresh fakes. Only one session of a target is live at a time. */
  static async open(context: CaseContext): Promise<Session> {
    const session = new Session(context, await context.target.embedding());
    await session.embedding.begin({
      call(method, params) {
        const reply = session.host.call(method, params);
        return session.relay?.(method, reply) ?? reply;
      },
    });
    return session;
  }

  step<S extends StepName>(name: S, params: StepParams<S>): Promise<StepResult<S>> {
    return this.embedding.step(name, params);
  }

  /** Adds a fake for each function, under its name. IDs count from 1 unless given. */
  hostFunctions(specs: FunctionSpec[]): HostFunction[] {
    return specs.map(({ returns, cooperative, ...fields }, index) => {
      this.host.add(fields.name, new FakeFunction(returns));
      return {
        fake: fields.name,
        descriptor: descriptor(fields.name, { id: u128(index + 1), ...fields }),
        cooperative,
      };
    });
  }

  /** Builds an engine on this session's backend, and reports a refusal rather than judging it. */
  async tryBuild(
    setup: EngineSetup,
    more: Partial<StepParams<"buildEngine">> = {},
  ): Promise<StepResult<"buildEngine">> {
    this.#setup = setup;
    this.#functions = this.hostFunctions(setup.register ?? []);
    if (setup.manualClock) await this.step("setClock", { clock: MANUAL_CLOCK, nanos: "0" });
    if (setup.audit) this.host.add("audit", this.sink);
    return this.step("buildEngine", {
      engine: ENGINE,
      backend: this.backend,
      allowExperimental: this.backend === "vm",
      hostFunctions: this.#functions,
      clock: setup.manualClock ? MANUAL_CLOCK : undefined,
      admission: setup.admission,
      audit: setup.audit && { sink: "audit", ...setup.audit },
      ...more,
    });
  }

  /** Builds the engine and a context. */
  async build(setup: EngineSetup = {}): Promise<void> {
    this.need("buildEngine", await this.tryBuild(setup));
    await this.createContext(CONTEXT);
  }

  /** Whether a registered function has a cost of its own. */
  get hasPrices(): boolean {
    return this.#setup.register?.some(({ cost }) => cost) ?? false;
  }

  async createContext(context: string, engine = ENGINE): Promise<string> {
    await this.step("createContext", { context, engine });
    return context;
  }

  /** Makes the fakes for a set, without building it. */
  fakesFor(grants: Grants): GrantedFakes {
    const fakes = new GrantedFakes(grants, this.host, ++this.#serials.set, (name) => this.#functionId(name));
    this.#sets.push(fakes);
    return fakes;
  }

  async grant(grants: Grants): Promise<GrantedFakes> {
    const fakes = this.fakesFor(grants);
    const built = await this.step("buildCapabilities", { capabilities: fakes.name, grants: fakes.grants });
    this.need("buildCapabilities", built);
    return fakes;
  }

  /** Grants, compiles and links. `fakes` stands in for `run.grant`; `link: false` leaves linking to `start`. */
  async prepare(run: Run, options: { fakes?: GrantedFakes; link?: boolean; context?: string } = {}): Promise<Prepared> {
    const serial = ++this.#serials.run;
    this.#runs.push({
      run,
      grant: options.fakes?.spec ?? run.grant,
      context: options.context ?? CONTEXT,
    });
    narrate(() => {
      const { script, grants } = inputsOf(this.#setup, [{ ...run, grant: options.fakes?.spec ?? run.grant }]);
      return { script, grants };
    });
    if (run.clearUserState) {
      this.need("clearUserState", await this.step("clearUserState", { context: options.context ?? CONTEXT }));
    }
    const fakes = options.fakes ?? (run.grant && (await this.grant(run.grant)));
    const linkFakes = run.linkGrant ? await this.grant(run.linkGrant) : fakes;
    const token = run.token && nameOf("token", serial);
    if (token) await this.step("createToken", { token });
    if (token && run.token === "cancelled") await this.step("cancel", { token });
    this.host.clearInjections();
    this.host.inject(...(run.inject ?? []));

    const budget = budgetOf(run.limits, run.deadline);
    const request = {
      executionId: u128(0xe000 + serial),
      capabilities: fakes?.name,
      arguments: run.args,
      budget,
      token,
    };
    const [script, linked] = [nameOf("script", serial), nameOf("linked", serial)];
    const firstCall = this.host.trace.length;
    const source = run.script.includes("{cwd}") ? run.script.replaceAll("{cwd}", this.#scratchPath()) : run.script;
    const compiled = await this.step("compile", { script, engine: ENGINE, sourceId: "main", source });
    const prepared: Prepared = { run, serial, fakes, linkFakes, script, linked, request, firstCall, compiled };
    if (compiled.status !== "ok") return { ...prepared, stopped: compiled };
    return options.link === false ? prepared : this.link(prepared);
  }

  /** Links what `prepare` has compiled. */
  async link(prepared: Prepared): Promise<Prepared> {
    const { run, serial, script, linked, linkFakes } = prepared;
    const { token } = prepared.request;
    const operationId = u128(0xf000 + serial);
    const link = await this.step("link", {
      linked,
      engine: ENGINE,
      script,
      operationId,
      capabilities: linkFakes?.name,
      budget: budgetOf(run.linkLimits ?? run.limits, run.deadline),
      token,
    });
    if (token && run.token === "cancelled-after-link") await this.step("cancel", { token });
    prepared.link = link;
    if (link.status !== "ok") prepared.stopped = link;
    return prepared;
  }

  /** Runs what `prepare` made, unless it stopped earlier. */
  async execute(prepared: Prepared, context = CONTEXT): Promise<Observation> {
    const { linked, request, stopped } = prepared;
    return this.observe(prepared, stopped ?? (await this.step("run", { engine: ENGINE, context, linked, request })));
  }

  async run(run: Run, options: { fakes?: GrantedFakes; context?: string } = {}): Promise<Observation> {
    return this.execute(await this.prepare(run, options), options.context);
  }

  /** Takes steps that are no part of the row: they use none of its names, and their calls leave the trace. */
  async aside(steps: () => Promise<unknown>): Promise<void> {
    const calls = this.host.trace.length;
    this.#serials = this.#asideSerials;
    await steps();
    this.#serials = this.#ownSerials;
    this.host.trace.length = calls;
    this.#accounted = Math.min(this.#accounted, calls);
  }

  /**
   * Records how a run ended, also one that the case polled itself, and checks what must hold of every run.
   * `overlapping` says that another execution's calls are mixed into the trace.
   */
  observe(prepared: Prepared, reply: LastReply, overlapping = false): Observation {
    const seen = new Observation(prepared, reply, this.host.trace.slice(prepared.firstCall));
    this.observations.push(seen);
    narrate(() => ({ answer: `${showOutcome(seen.ending)}, stdout ${show(seen.stdout)}` }));
    const broken = [backendFinding(seen, this.backend), pathFinding(seen), chunkFinding(seen)];
    if (!overlapping) broken.push(authorityFinding(seen, this.#sets));
    // A run that asks nothing of Phase 3 is not held to it.
    const { budget } = prepared.request;
    if (this.embedding.description.phase >= 3 && (budget || this.#setup.audit || this.polled)) {
      broken.push(...accountFindings(seen, this.host.trace.slice(Math.max(prepared.firstCall, this.#accounted))));
    }
    this.#accounted = this.host.trace.length;
    this.#record(
      seen,
      broken.filter((finding) => finding !== undefined),
    );
    return seen;
  }

  /** If `run` never ends, so that no expectation judges it, what it left is still searched for `hidden`. */
  async hiding(hidden: string[], run: () => Promise<Observation>): Promise<Observation> {
    this.unjudged = { hidden, fromSet: this.#sets.length };
    const seen = await run();
    this.unjudged = undefined;
    return seen;
  }

  /** All that was printed through the fakes, also by runs that never ended. */
  printed(fromSet = 0): string {
    return this.#sets
      .slice(fromSet)
      .map(({ stdout }) => stdout?.text ?? "")
      .join("\n");
  }

  /** All that the engine's process has written to its real stdout during this session. */
  realStdout(): string {
    this.#realStdout += this.embedding.process?.takeStdout() ?? "";
    return this.#realStdout;
  }

  expect(seen: Observation, expectation: Expectation | Expectation[]): boolean {
    narrate(() => ({ expected: expectation }));
    return this.#record(seen, judge(seen, expectation));
  }

  /** As `expect`, for a run that is only set-up: a miss blocks the case. */
  given(seen: Observation, expectation: Expectation | Expectation[]): void {
    const findings = judge(seen, expectation).map((finding) => ({ ...finding, check: `set-up ${finding.check}` }));
    if (!this.#record(seen, findings)) throw new Stop("blocked");
  }

  /** Blocks the case unless a set-up step succeeded. */
  need<R extends { status: string }>(step: StepName, result: R): asserts result is Extract<R, { status: "ok" }> {
    if (result.status === "ok") return;
    this.refusals.push(JSON.stringify(result));
    this.findings.push({ check: `set-up ${step}`, expected: "ok", actual: show(result), signature: result.status });
    throw new Stop("blocked");
  }

  equal(check: string, actual: unknown, expected: unknown): boolean {
    return this.check(check, isDeepStrictEqual(actual, expected), show(expected), show(actual));
  }

  check(check: string, holds: boolean, expected: string, actual: string): boolean {
    narrate(() => ({ expected: `${check}: ${expected}` }));
    if (!holds) this.findings.push({ check, expected, actual });
    return holds;
  }

  skip(reason: string): never {
    throw new Stop("skipped", reason);
  }

  evidence(): Evidence {
    const index = this.#runs.findLastIndex(({ run }) => run === this.#subject?.prepared.run);
    const runs = index < 0 ? this.#runs : this.#runs.slice(0, index + 1);
    // A run in another context is no part of this one's history.
    const history = runs.filter(({ context }) => context === runs.at(-1)?.context);
    const inputs = inputsOf(
      this.#setup,
      history.map(({ run, grant }) => ({ ...run, grant })),
    );
    return {
      ...inputs,
      notes: { ...inputs.notes, ...this.notes },
      trace: showTrace(this.#subject?.calls ?? this.host.trace),
    };
  }

  verdict(status: "fail" | "blocked" = "fail"): Verdict {
    return this.findings.length === 0
      ? { status: "pass" }
      : { status, findings: this.findings, evidence: this.evidence() };
  }

  #record(seen: Observation, findings: Finding[]): boolean {
    if (findings.length === 0) return true;
    if (this.findings.length === 0) this.#subject = seen;
    // A row may ask again what is asked of every run.
    this.findings.push(
      ...findings.filter((finding) => !this.findings.some((known) => isDeepStrictEqual(known, finding))),
    );
    return false;
  }

  /** A name that was never registered gets an ID that no function has. */
  #functionId(name: string): U128 {
    return this.#functions.find(({ fake }) => fake === name)?.descriptor.id ?? u128(0xdead);
  }

  #scratchPath(): string {
    return (this.embedding.process?.folder ?? this.context.scratch()).replaceAll("\\", "/").replaceAll('"', '\\"');
  }
}

function budgetOf(limits: Run["limits"], deadline: Run["deadline"]): Budget | undefined {
  // An engine before Phase 3 takes no budget, not even an empty one.
  if (Object.keys(limits ?? {}).length === 0 && deadline === undefined) return undefined;
  return {
    limits: limits && Object.fromEntries(Object.entries(limits).map(([resource, limit]) => [resource, String(limit)])),
    deadline: deadline === undefined ? undefined : { clock: MANUAL_CLOCK, at: String(deadline) },
  };
}
