/** What an engine tells of a panic holds no absolute path and no backtrace (CAP 11.3). */

import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { EVERY_GRANT, HOST_CALLS, LOOKUP, MODULE } from "../../../harness/catalog/operations.ts";
import { panicIn } from "../../../harness/catalog/stops.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type EngineSetup, internalFailure } from "../../../harness/rows/index.ts";
import { show } from "../../../harness/rows/judge.ts";

const INTERNALS = {
  "an absolute path": /(?<![\w@.:/\\-])(?:\/[\w.@+-]+){2}|file:\/\/|(?<!\w)[A-Za-z]:\\+\w/,
  // One place in the engine's source is no backtrace yet.
  "a backtrace": /stack backtrace|Backtrace \[|(?:\.(?:rs|[cm]?[jt]s):\d+.*){2}/s,
};

const PLACES = [
  ...new Map(HOST_CALLS.map(({ method, operation }) => [method, operation.call])),
  ...LINK_METHODS.map((method) => [method, `import "${MODULE}"`] as const),
];

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

async function panicEverywhere(session: Session, setup: EngineSetup): Promise<void> {
  await session.build({ ...setup, register: [LOOKUP] });
  for (const [method, script] of PLACES) {
    const context = await session.createContext(`context-${method}`);
    const seen = await session.run({ script, grant: EVERY_GRANT, inject: panicIn(method) }, { context });
    session.given(seen, { outcome: internalFailure });
    const texts = textsIn([seen.reply, seen.calls.filter((call) => call.method === "audit.submit")]);
    for (const [what, pattern] of Object.entries(INTERNALS)) {
      const text = texts.find((each) => pattern.test(each));
      if (text === undefined) continue;
      session.findings.push({ check: "leak", expected: "no path or backtrace", actual: show(text), signature: what });
      return;
    }
  }
}

const common = { clause: "panic-shows-no-internals", twin: "panic/top", incomparable: true };

export default cases("CAP-AT-21", [
  { ...common, name: "panic-text/outcome", play: (session) => panicEverywhere(session, {}) },
  {
    ...common,
    name: "panic-text/audit",
    clause: [common.clause, "audit-omits-error-text"],
    play: (session) => panicEverywhere(session, { audit: {} }),
  },
]);
