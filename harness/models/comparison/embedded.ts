/** Performs a program through an adapter. */
import type { CaseContext, Finding } from "../../case.ts";
import { Execution, stateOf, usageOf } from "../../drivers/embedding/execution.ts";
import type { Observation } from "../../drivers/embedding/observation.ts";
import { controlVerdict, play } from "../../drivers/embedding/play.ts";
import type { Session } from "../../drivers/embedding/session.ts";
import { isEffect } from "../../rows/calls.ts";
import { showOutcome } from "../../rows/outcomes.ts";
import type { Run } from "../../rows/schema.ts";
import { block, lines, literal } from "../../rows/script.ts";
import { exactView } from "./exact.ts";
import { ownGrants } from "./own-script.ts";
import { portableView } from "./portable.ts";
import { type Comparison, MODES, type SideResult } from "./trial.ts";
import { joined, type View } from "./view.ts";
import { EMBEDDED, HOST_FUNCTIONS, NEXT_RUN } from "./world.ts";

/** The smallest slice that an engine must take, and so the most yields. */
const SLICE_FUEL = 16;

const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

/** Before Phase 2 nothing can be printed. So a program keeps a checksum, which a last run shows as a bad index. */
function withoutStdout(scripts: string[]): string[] {
  const code = `len(split(${literal(PRINTABLE)}, character)[0])`;
  const add = block('for character in to_str(value) + ";"', `checksum = (checksum * 131 + ${code}) % 1000000007`);
  const keeper = lines("let checksum = 0", block("fn note(value)", add));
  return [keeper, ...scripts.map((script) => script.replace(/\bprint\(/g, "note(")), "let none = []\nnone[checksum]"];
}

async function polled(session: Session, execution: Execution, slices: string[]): Promise<Observation> {
  await execution.pollUntil(
    (poll) => {
      const effects = session.host.trace.filter(isEffect).length;
      slices.push(`${stateOf(poll)} at ${usageOf(poll)?.committed.Fuel} fuel, after ${effects} host calls`);
      return false;
    },
    { maxFuel: SLICE_FUEL },
  );
  return execution.finish();
}

function viewOf(seen: Observation, { mode, against }: Comparison): View {
  if (against) return portableView(seen);
  const { usage = [], ...view } = exactView(seen);
  return MODES[mode] >= MODES.fuel ? { ...view, usage } : view;
}

/** No program here asks for these, so two sides that both end so have only broken down alike. */
const BREAKDOWNS = ["Refused", "InternalFailure", "Cancelled", "DeadlineExceeded", "AuditFailure"];

function breakdownFindings({ ending }: Observation): Finding[] {
  if (!BREAKDOWNS.includes(ending.kind)) return [];
  return [{ check: "set-up", expected: "the program runs", actual: showOutcome(ending) }];
}

export interface EmbeddedOptions {
  /** False where either engine claims no capabilities yet. */
  grants: boolean;
  fuel?: number;
}

export async function performEmbedded(
  context: CaseContext,
  comparison: Comparison,
  { grants, fuel }: EmbeddedOptions,
): Promise<SideResult> {
  const { script, mode, own } = comparison;
  const scripts = own ? [script] : script.split(new RegExp(`^${NEXT_RUN}$\n?`, "m"));
  const slices: string[] = [];
  const { session, verdict } = await play(context, async (session: Session) => {
    await session.build({ register: grants ? HOST_FUNCTIONS : [], audit: mode === "audit" ? {} : undefined });
    const granted = own ? ownGrants(own) : mode === "language" ? { stdout: true } : EMBEDDED.grant;
    const fakes = grants ? await session.grant(granted) : undefined;
    for (const source of grants ? scripts : withoutStdout(scripts)) {
      const limits = fuel === undefined ? {} : { limits: { Fuel: fuel }, linkLimits: {} };
      const run: Run = { script: source, inject: EMBEDDED.inject, ...limits };
      // Only an execution that links as it is polled has its imports in its stream.
      const prepared = await session.prepare(run, { fakes, link: mode !== "audit" });
      if (prepared.stopped || MODES[mode] < MODES.slices) {
        await session.execute(prepared);
        continue;
      }
      const execution = await Execution.tryStart(session, prepared);
      session.need("start", execution.started);
      await (mode === "slices" ? polled(session, execution, slices) : execution.finish());
    }
  });
  const { observations } = session;
  const checked = verdict.status === "pass" ? await controlVerdict(context) : verdict;
  const programs = grants ? observations : observations.slice(1, -1);
  const rejected = observations.find(({ turnedAway }) => turnedAway);
  return {
    view: { ...joined(observations.map((seen) => viewOf(seen, comparison))), slices },
    stdout: observations.at(-1)?.stdout ?? "",
    trouble: [...("findings" in checked ? checked.findings : []), ...observations.flatMap(breakdownFindings)],
    rejection: async () => rejected && showOutcome(rejected.ending),
    finished: programs.some(({ ending }) => ending.kind === "Completed" || ending.kind === "Exited"),
    exhausted: observations.some(({ ending }) => ending.kind === "BudgetExceeded"),
    confined: observations.some(({ ending }) => ending.code === "sandbox"),
    fuel: Math.max(0, ...observations.map(({ usage }) => Number(usage?.committed.Fuel ?? 0))),
    evidence: () => ({ trace: session.evidence().trace, notes: fuel ? { "fuel limit": String(fuel) } : undefined }),
  };
}
