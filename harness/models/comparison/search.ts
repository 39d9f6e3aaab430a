/** Looks for programs on which two sides differ, and shrinks each to a few lines. */
import { asyncProperty, check, sample } from "fast-check";
import { runBatch } from "../../batch.ts";
import type { CaseContext, Verdict } from "../../case.ts";
import { rounds } from "../../search.ts";
import { programs } from "../programs/arbitrary.ts";
import type { Offer } from "../programs/grammar.ts";
import { type Program, rulesOf, sourceOf } from "../programs/syntax.ts";
import { isSafeByDefault } from "./command.ts";
import { type Compared, claimedPhase, compare, sidesOf } from "./compare.ts";
import { inOneScript, programBatch } from "./scripts.ts";
import { type Comparison, MODES } from "./trial.ts";

export type Failure = Extract<Verdict, { findings: unknown }>;

export interface Plan extends Omit<Comparison, "script"> {
  /** How many programs, before any that `stressSeconds` adds. */
  programs: number;
}

export interface Difference {
  script: string;
  /** The grammar rules that the smallest program needs. No later program has them all. */
  rules: string[];
  verdict: Failure;
}

export interface Search {
  differences: Difference[];
  /** How many programs were compared. */
  programs: number;
  /** How many of them both sides ran to the end. */
  finished: number;
}

const PROGRAMS_PER_ROUND = { embedding: 20, cli: 50 };
const MOST_DIFFERENCES = { default: 3, stress: 50 };
/** Each costs the whole timeout, so a program that hangs a command is not shrunk to the end. */
const MOST_TIMEOUTS = 3;

function offersOf(sides: CaseContext[], { surface, mode, against }: Plan): Offer[] {
  const offers: Offer[] = against ? [] : ["unspecified"];
  const outward = mode !== "language" && claimedPhase(sides, surface) >= MODES.effects;
  if (surface === "embedding") return offers.concat("runs", outward ? ["effects", "imports", "hostFunctions"] : []);
  if (sides.every(({ target }) => isSafeByDefault(target))) return offers.concat(outward ? ["effects", "imports"] : []);
  // The legacy profile has no resolver, and denies other things than a second engine's profile may.
  return offers.concat(outward && !against ? ["effects"] : []);
}

/** Two programs that end in the same pair of errors show one difference, whatever rules they are made of. */
function symptomOf({ rules, verdict }: Difference): string {
  const errors = verdict.findings.filter(({ check }) => /^(stderr|outcome)/.test(check));
  return errors.map(({ expected, actual }) => `${expected} ${actual}`.replace(/\d+/g, "")).join() || rules.join();
}

class Searcher implements Search {
  readonly #found: Difference[] = [];
  programs = 0;
  finished = 0;
  readonly #context: CaseContext;
  readonly #plan: Plan;
  readonly #offers: Offer[];
  #timeouts = 0;

  constructor(context: CaseContext, plan: Plan) {
    this.#context = context;
    this.#plan = plan;
    this.#offers = offersOf(sidesOf(context, plan), plan);
  }

  get differences(): Difference[] {
    const symptoms = this.#found.map(symptomOf);
    return this.#found.filter((_, index) => symptoms.indexOf(symptoms[index] as string) === index);
  }

  /** Whether another round could find something new. */
  get open(): boolean {
    const most = MOST_DIFFERENCES[this.#context.stressSeconds > 0 ? "stress" : "default"];
    const avoidable = this.#found.every(({ rules, verdict }) => rules.length > 0 && verdict.status === "fail");
    return (
      avoidable && this.differences.length < most && this.#found.length < 2 * most && this.#timeouts < MOST_TIMEOUTS
    );
  }

  /** Ends at the first difference, so that the next round can avoid it. */
  async round(seed: number): Promise<void> {
    const options = { offers: this.#offers, avoid: this.#found.map(({ rules }) => rules) };
    const draw = (numRuns: number, mayStop: boolean): Program[] =>
      sample(programs({ ...options, mayStop }), { seed: seed + numRuns, numRuns });
    const count = PROGRAMS_PER_ROUND[this.#plan.surface];
    if (this.#plan.surface === "embedding") return this.#tryEach(draw(count, true));

    // A program that stops would take those after it along, so only the last may.
    const finishing = draw(count - 1, false);
    const batch = programBatch([...finishing, ...draw(1, true)], (_, whole) => this.#compare(whole));
    const { run, uncleared } = await runBatch(this.#context, batch);
    if (run.verdict.status === "fail") return this.#shrink(inOneScript(batch.items), run.verdict);
    // No divider follows the last program if it stops, so only the whole script's pass clears it.
    const unfinished = uncleared.filter((program) => finishing.includes(program));
    const left =
      run.verdict.status === "pass" && unfinished.length === 0 ? [] : [...unfinished, ...batch.items.slice(-1)];
    this.programs += count - left.length;
    this.finished += finishing.length - unfinished.length;
    return this.#tryEach(left);
  }

  async #tryEach(candidates: Program[]): Promise<void> {
    for (const program of candidates) {
      const { verdict, finished } = await this.#compare(program);
      if ("findings" in verdict) return this.#shrink(program, verdict);
      this.programs += 1;
      if (finished) this.finished += 1;
    }
  }

  async #compare(program: Program): Promise<Compared> {
    const compared = await compare(this.#context, { ...this.#plan, script: sourceOf(program) });
    if ("died" in compared.verdict && compared.verdict.died) this.#timeouts += 1;
    return compared;
  }

  async #shrink(found: Program, verdict: Failure): Promise<void> {
    let smallest: Difference = { script: sourceOf(found), rules: rulesOf(found), verdict };
    let thrown: { error: unknown } | undefined;
    const tried = new Set([smallest.script]);
    const stillDiffers = async (program: Program): Promise<boolean> => {
      const script = sourceOf(program);
      if (thrown || tried.has(script) || this.#timeouts >= MOST_TIMEOUTS) return program === found;
      tried.add(script);
      const { verdict: next } = await this.#compare(program);
      if (next.status !== verdict.status) return false;
      smallest = { script, rules: rulesOf(program), verdict: next };
      return true;
    };
    // An error is no counterexample, though fast-check would take it for one.
    const agrees = (program: Program): Promise<boolean> =>
      stillDiffers(program).then(
        (differs) => !differs,
        (error: unknown) => {
          thrown = { error };
          return true;
        },
      );
    await check(asyncProperty(programs({ offers: [] }), agrees), { examples: [[found]], numRuns: 1 });
    if (thrown) throw thrown.error;
    this.programs += 1;
    this.#found.push(smallest);
  }
}

export async function findDifferences(context: CaseContext, plan: Plan): Promise<Search> {
  const searcher = new Searcher(context, plan);
  // Each mode draws other programs, so that together they cover more.
  const effort = { seed: context.seed * 7919 + MODES[plan.mode] * 104_729, stressSeconds: context.stressSeconds };
  // A stride of its own, so that one seed's rounds are not the next seed's.
  for (const seed of rounds(effort, () => searcher.programs < plan.programs, 1009)) {
    await searcher.round(seed);
    if (!searcher.open) break;
  }
  return { differences: searcher.differences, programs: searcher.programs, finished: searcher.finished };
}
