/** What an adapter charges by itself is in the stream, and on time, however its call goes on. */
import type { Order } from "../../../adapter/orders.ts";
import { hostError, type Injection } from "../../../fakes/host.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { attempt, cancelled, cases, completed, lines, product } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

/** A host function's context need not reserve. */
const CHARGES: [call: string, method: Injection["method"], order: Order][] = [
  ["input()", "stdin.readLine", { order: "reserve", amounts: { Fuel: "5", InputBytes: "7" }, settle: "commit" }],
  ["fetch()", "function.call", { order: "chargeExternal", units: "9" }],
];

const CELLS = product({ charge: CHARGES, sequel: ["answers", "fails", "pends", "pends until a cancel"] });

async function charging(session: Session, { charge, sequel }: (typeof CELLS)[number]): Promise<void> {
  const [call, method, order] = charge;
  const audited = await Audited.build(session, {
    script: lines(attempt(call, ""), attempt(call, "")),
    register: [{ name: "fetch", cooperative: true }],
    grant: { stdin: "one\ntwo\n", functions: ["fetch"], cooperative: true },
    token: "live",
    inject: [{ method, orders: [order], reply: sequel === "fails" ? hostError("down") : undefined }],
    polled: "linked",
    pends: sequel === "pends" ? [method] : undefined,
  });
  const isCancelled = sequel === "pends until a cancel";
  if (isCancelled) {
    new Tickets(session, (called) => called === method);
    const execution = await audited.start();
    await execution.reach("HostCallPending");
    await execution.cancel();
  }
  await audited.endsAs(isCancelled ? cancelled : completed);
}

const clause = ["audit-records-yields", "audit-charges-add-up"];

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "charges/by-an-adapter", clause, twin: QUIET }, () =>
    CELLS.map((cell): Cell => [`${cell.charge[0]} charges and ${cell.sequel}`, (session) => charging(session, cell)]),
  ),
]);
