/** Each ending twice, with no sink and with one. The host gets the same from both. */
import { hostError } from "../../../fakes/host.ts";
import { type Ending, endingsWith } from "../../../harness/catalog/endings.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { isEffect } from "../../../harness/rows/calls.ts";
import { block, cases, lines, type Run } from "../../../harness/rows/index.ts";
import { CUMULATIVE, consumed } from "../../../harness/rows/ledger.ts";
import { QUIET } from "../../twins.ts";

const CALLS: Run = { script: 'fetch("key")', grant: { functions: ["fetch"] } };
const LONG_NAME = "n".repeat(300);

/** Errors that hold more than a Terminal event may. */
const RICH_ENDINGS: Ending[] = [
  [
    "an error 40 frames deep",
    "RuntimeError",
    {
      script: lines(
        block("fn dive(n)", block("if n == 0", "1 / 0"), "dive(n - 1)"),
        block("fn outer()", "dive(38)"),
        "print(1)",
        "outer()",
      ),
      grant: { stdout: true },
    },
  ],
  ["long names", "RuntimeError", { script: lines(block(`fn ${LONG_NAME}()`, `${LONG_NAME}_2`), `${LONG_NAME}()`) }],
  ["a denied call", "RuntimeError", { script: 'read_file("folder/name")', grant: {} }],
  ["a failed call", "RuntimeError", { ...CALLS, inject: [{ method: "function.call", reply: hostError("down") }] }],
  ["a cycle", "LinkError", { script: 'import "a"', grant: { modules: { a: 'import "b"', b: 'import "a"' } } }],
];

/** A fault ID is random, and a panic may have lost the accounts. */
function viewOf({ reply, stdout, calls, usage }: Observation): Record<string, unknown> {
  const outcome = reply.status === "finished" ? reply.outcome : reply;
  const world = { stdout, "host calls": calls.filter(isEffect).map(({ method }) => method) };
  if ("kind" in outcome && outcome.kind === "InternalFailure") return { outcome: outcome.kind, ...world };
  return { outcome, ...world, usage: CUMULATIVE.map((name) => `${name} ${usage && consumed(usage, name)}`) };
}

async function bothWays(session: Session, [, kind, run]: Ending): Promise<void> {
  const play = async (audit?: object): Promise<Observation> => {
    await session.build({ register: [{ name: "fetch" }], manualClock: true, audit });
    return (await Execution.start(session, run, { link: false })).finish();
  };
  const plain = await play();
  session.given(plain, { outcome: { kind } });
  // The same names serve again for an engine with a sink.
  await session.embedding.begin(session.host);
  const audited = viewOf(await play({}));
  for (const [what, expected] of Object.entries(viewOf(plain)))
    session.equal(`${what} with a sink`, audited[what], expected);
}

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "same-with-a-sink", clause: "audit-leaves-the-run-alone", twin: QUIET }, () =>
    [...endingsWith(CALLS), ...RICH_ENDINGS].map((ending): Cell => [ending[0], (session) => bothWays(session, ending)]),
  ),
]);
