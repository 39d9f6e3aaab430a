/** After a panic, a context takes no execution that is to be polled either. */
import { LOOKUP } from "../../../harness/catalog/operations.ts";
import { panicIn } from "../../../harness/catalog/stops.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { expectPoisoned } from "../../../harness/drivers/embedding/poison.ts";
import { cases, internalFailure } from "../../../harness/rows/index.ts";

export default cases("TM-AT-15", [
  {
    name: "panic/then-a-start",
    clause: "panic-poisons-its-context",
    phase: 4,
    backends: "none",
    async play(session) {
      await session.build({ register: [LOOKUP] });
      const run = { script: "lookup(1)", grant: { functions: ["lookup"] }, inject: panicIn("function.call") };
      const execution = await Execution.start(session, run);
      session.given(await execution.finish(), { outcome: internalFailure });
      await execution.drop();
      await expectPoisoned(session);
    },
  },
]);
