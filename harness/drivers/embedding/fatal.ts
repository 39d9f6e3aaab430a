/** Runs that are expected to end the engine's process, or to hang it. */

import type { Order } from "../../../adapter/orders.ts";
import type { Death, Verdict } from "../../case.ts";
import { CONTROLLED, during, TRIP_AND_AFTER } from "../../catalog/stops.ts";
import { EngineDied } from "../../errors.ts";
import { attempt, type Run, type Scenario } from "../../rows/index.ts";
import { showOutcome } from "../../rows/outcomes.ts";
import type { Observation } from "./observation.ts";
import type { Session } from "./session.ts";

const FATAL = "the script has called trip()";

/** Long beside the few steps that come before the call that blocks. */
const BLOCKED_AFTER_MS = 1500;

/** Passes a death of the expected sort, but only once the script has got as far as `trip`. */
export function expectedDeath(hows: Death["how"][], expected: string): (death: Death) => Verdict {
  return (death) => {
    const reached = death.note?.includes(FATAL);
    if (reached && hows.includes(death.how) && death.code !== 0) return { status: "pass" };
    const actual = `${death.how === "exit" ? `exit ${death.signal ?? death.code}` : "no answer"}${reached ? "" : " before trip()"}`;
    return { status: "fail", findings: [{ check: "process", expected, actual }], evidence: {} };
  };
}

/** Runs a script that may end the process once it has called `trip`, and records that call for `expectedDeath`. */
export async function runFatally(session: Session, run: Run): Promise<Observation> {
  const prepared = await session.prepare({ ...run, grant: { functions: ["trip", "after"] } });
  session.context.heartbeat();
  session.host.beforeCall = () => session.context.heartbeat(FATAL);
  try {
    return await session.execute(prepared);
  } catch (error) {
    // Over the wire this process outlives the engine's, so the heartbeat's note is never read.
    const reached = session.host.calls("function.call").length > 0;
    throw error instanceof EngineDied && reached
      ? new EngineDied(error.message, { ...error.death, note: FATAL })
      : error;
  }
}

export function fatalCallback(
  name: string,
  clause: string,
  how: Death["how"],
  expected: string,
  orders: Order[],
): Scenario {
  return {
    name,
    clause,
    backends: "none",
    isolation: {
      timeoutMs: how === "timeout" ? BLOCKED_AFTER_MS : undefined,
      judgeDeath: expectedDeath([how], expected),
    },
    async play(session) {
      session.context.heartbeat();
      // An abort belongs to Phase 2, which has no deadlines.
      const timing = how === "timeout" ? CONTROLLED : {};
      await session.build({ ...timing, register: TRIP_AND_AFTER });
      const run = { ...timing, script: attempt("trip()", "after()"), ...during("function.call", ...orders) };
      const { ending } = await runFatally(session, run);
      session.check("process", false, expected, `the run returned ${showOutcome(ending)}`);
    },
  };
}
