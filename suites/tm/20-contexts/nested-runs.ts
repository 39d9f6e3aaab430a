/** An adapter calls `run` on a free context of its engine. The execution that called it is live, so that is refused. */
import type { HostMethod } from "../../../adapter/host.ts";
import { during } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, internalFailure, lines } from "../../../harness/rows/index.ts";

const OUTER = { script: lines("input()", "outer()"), grant: { stdin: "", functions: ["outer"] } };

async function nested(session: Session, method: HostMethod, polled: boolean): Promise<void> {
  await session.build({ register: [{ name: "outer" }, { name: "inner" }], admission: { maxActive: 2, maxQueued: 0 } });
  const context = await session.createContext("free");
  const { linked, request } = await session.prepare(
    { script: "inner()", grant: { functions: ["inner"] } },
    { context },
  );
  const run = { ...OUTER, ...during(method, { order: "reenter", engine: ENGINE, context, linked, request }) };
  const seen = await (polled ? (await Execution.start(session, run)).finish() : session.run(run));
  session.expect(seen, { outcome: [completed, internalFailure], never: ["function.call inner"] });
}

export default cases("TM-AT-20", [
  everyCellOnce({ name: "beside-a-live-execution/from-its-adapter", clause: "live-execution-holds-its-context" }, () =>
    (["function.call", "stdin.readLine"] as const).flatMap((method) =>
      [false, true].map(
        (polled): Cell => [`${method}, in ${polled ? "a poll" : "run"}`, (session) => nested(session, method, polled)],
      ),
    ),
  ),
]);
