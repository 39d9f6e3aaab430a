/**
 * A script or function runs under a small limit, with room, and under the small limit again. The last run must end as
 * the first did: nothing that the engine kept from the run with room is free.
 */
import type { Resource } from "../../../adapter/names.ts";
import { times } from "../../../harness/catalog/sizes.ts";
import { setUpFor, TRIP_AND_AFTER, terminalStops } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import type { Observation, Prepared } from "../../../harness/drivers/embedding/observation.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { block, budgetExceeded, cases, completed, type Run } from "../../../harness/rows/index.ts";
import type { Limits } from "../../../harness/rows/schema.ts";

type Use = Pick<Run, "script" | "grant"> & { limits: Limits };
/** Readies a use, and gives the means to run it under any limits. */
type Reuse = (session: Session, use: Use) => Promise<(limits: Limits) => Promise<Observation>>;

const use = (resource: Resource, limit: number, script: string): Use => ({ script, limits: { [resource]: limit } });

/** Work that is done anew in each run. The catalogue's uses of fuel and heap are larger than is needed here. */
const WORK: Use[] = [
  use("Fuel", 300, "range(0, 400)"),
  use("HeapBytes", 20_000, "range(0, 2000)"),
  ...Object.values(terminalStops()).flatMap((stop): Use[] => {
    const { cause, limits } = stop;
    return limits && !limits.Fuel && !limits.HeapBytes ? [{ script: cause, limits, grant: setUpFor(stop).grant }] : [];
  }),
];

const TEXT = "x".repeat(200);
const KEYS = times(9, (index) => `"key ${index}"`);

/** What an engine could make once and keep. It may count these as source, and then does so in every run. */
const CONSTANTS: Use[] = [
  ...[`"${TEXT}"`, `f"${TEXT}"`, `{"${TEXT}": 1}`, `map([1], fn(x) "${TEXT}" end)`].map((value) =>
    use("SingleStringBytes", 100, `let made = ${value}`),
  ),
  use("StringBytes", 100, `let made = "${TEXT}"`),
  use("StringAllocations", 4, `let made = [${KEYS.join(", ")}]`),
  use("CollectionElements", 4, `let made = [${times(9, String).join(", ")}]`),
  use("CollectionElements", 4, `let made = {${KEYS.map((key) => `${key}: 1`).join(", ")}}`),
];

const SOURCES: Use[] = (
  [
    ["SingleSourceBytes", 100],
    ["SourceCount", 1],
    ["SourceBytes", 100],
    ["ImportCount", 0],
    ["ImportBytes", 100],
  ] as const
).map(([resource, limit]) => ({ ...use(resource, limit, 'import "m"'), grant: { modules: { m: `#${TEXT}` } } }));

/** Each run has a new context, so that the script is all that they share. */
function inNewContexts(relinks: boolean): Reuse {
  return async (session: Session, { script, grant }) => {
    const first = await session.prepare({ script, grant }, { link: !relinks });
    session.need("compile", first.compiled);
    if (first.link) session.need("link", first.link);
    return async (limits) => {
      const context = await session.createContext(`context#${session.observations.length + 2}`);
      const request = await session.prepare({ script, grant, limits }, { link: false, context });
      const reused: Prepared = relinks
        ? await session.link({ ...request, script: first.script })
        : { ...request, linked: first.linked };
      return session.execute(reused, context);
    };
  };
}

const committed: Reuse = async (session, { script, grant }) => {
  session.given(await session.run({ script: block("fn act()", script, "return 1") }), { outcome: completed });
  return (limits) => session.run({ script: "act()", grant, limits, linkLimits: {} });
};

function cells(uses: Use[], reuse: Reuse): Cell[] {
  return uses.map((used) => [
    `${JSON.stringify(used.limits)} for ${used.script.slice(0, 40)}`,
    async (session) => {
      await session.build({ register: TRIP_AND_AFTER });
      const runUnder = await reuse(session, used);
      const first = await runUnder(used.limits);
      session.given(first, { outcome: CONSTANTS.includes(used) ? [budgetExceeded(), completed] : budgetExceeded() });
      if (!session.expect(await runUnder({}), { outcome: completed })) return;
      const { kind, code } = first.ending;
      session.expect(await runUnder(used.limits), { outcome: { kind, code } });
    },
  ]);
}

const clause = "history-changes-no-charge";

export default cases("TM-AT-20", [
  everyCell({ name: "smaller-limits/linked-script", clause }, () =>
    cells([...CONSTANTS, ...WORK], inNewContexts(false)),
  ),
  everyCellOnce({ name: "smaller-limits/compiled-script", clause }, () => cells(SOURCES, inNewContexts(true))),
  // No constants: a function that keeps one is part of its context, and sharing a string is free (EC 5.3).
  everyCell({ name: "smaller-limits/committed-function", clause }, () => cells(WORK, committed)),
]);
