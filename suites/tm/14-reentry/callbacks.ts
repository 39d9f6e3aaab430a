/** A callback that starts another run, or aborts the process. */

import { u128 } from "../../../fakes/function.ts";
import { during } from "../../../harness/catalog/stops.ts";
import { fatalCallback } from "../../../harness/drivers/embedding/fatal.ts";
import { CONTEXT, ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, ensure, internalFailure, lines } from "../../../harness/rows/index.ts";

async function reentering(session: Session): Promise<void> {
  await session.build({ register: [{ name: "outer" }, { name: "inner" }] });
  const fakes = await session.grant({ functions: ["outer", "inner"] });
  const inner = await session.prepare({ script: "inner()" }, { fakes });
  session.given(await session.execute(inner), { outcome: completed, calls: ["function.call inner"] });
  const request = { ...inner.request, executionId: u128(0xeeee) };
  const reenter = { order: "reenter", engine: ENGINE, context: CONTEXT, linked: inner.linked, request } as const;
  const seen = await session.run(
    { script: lines("let kept = 1", "outer()", "kept = 2"), ...during("function.call", reenter) },
    { fakes },
  );
  session.expect(seen, { outcome: [completed, internalFailure], calls: ["function.call outer"] });
  const ended = session.host.calls("order.report")[0]?.params.finished?.outcome.kind ?? "InternalFailure";
  session.check("the inner run", ended === "InternalFailure", "refused, or InternalFailure", ended);
  if (seen.ending.kind !== "Completed") return;
  // A refused start leaves the context untouched, so the outer run commits all that it did.
  session.expect(await session.run({ script: ensure("kept == 2") }), { outcome: completed });
}

export default cases("TM-AT-14", [
  { name: "re-entry", clause: "no-re-entry", play: reentering },
  fatalCallback("aborting-callback", "abort-ends-the-process", "exit", "the process ends abnormally", [
    { order: "abort" },
  ]),
]);
