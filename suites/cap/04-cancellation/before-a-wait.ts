/** A cancel comes during the very call that makes the execution wait. A host that sleeps until a wake must learn of it. */
import type { HostMethod } from "../../../adapter/host.ts";
import { CANCEL } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cancelled, cases, lines } from "../../../harness/rows/index.ts";

const METHODS: HostMethod[] = ["resolver.resolve", "stdin.readLine", "function.call"];
const TICKET = "never-answered";

async function cancelledAsItPends(session: Session, method: HostMethod): Promise<void> {
  await session.build({ register: [{ name: "fetch", cooperative: true }] });
  const execution = await Execution.start(
    session,
    {
      script: lines('import "m"', "input()", "fetch()"),
      grant: { modules: { m: "1" }, stdin: "line\n", functions: ["fetch"], cooperative: true },
      token: "live",
      inject: [{ method, nth: 1, orders: [CANCEL], reply: { status: "pending", ticket: TICKET } }],
    },
    { link: false },
  );
  const poll = await execution.pollUntil(() => session.host.calls(method).length > 0);
  const isTold = poll.status === "finished" || execution.woken;
  session.check("the poll of the cancel", isTold, "Cancelled, or a wake", `${stateOf(poll)}, and no wake`);
  session.expect(await execution.finish(), { outcome: cancelled });
  await execution.drop();
  const givenUp = session.host.calls("ticket.cancel").some(({ params }) => params.target === TICKET);
  session.check("ticket", givenUp, "the pending call is cancelled", "the adapter was not told");
}

export default cases("CAP-AT-04", [
  everyCellOnce({ name: "cancel-as-a-call-pends", clause: "cancel-from-any-state" }, () =>
    METHODS.map((method): Cell => [method, (session) => cancelledAsItPends(session, method)]),
  ),
]);
