/** A cause stays private whatever the public fields of its error hold, and however the error arrives. */
import type { HostMethod } from "../../../adapter/host.ts";
import type { HostError } from "../../../adapter/outcomes.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { EVERY_GRANT, HOST_CALLS, LOOKUP, MODULE } from "../../../harness/catalog/operations.ts";
import { failureCausedBy, SECRET } from "../../../harness/catalog/secrets.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { playTrial } from "../../../harness/drivers/embedding/play.ts";
import {
  attempt,
  cases,
  completed,
  lines,
  product,
  runtimeError,
  type Trial,
  terminalHostError,
} from "../../../harness/rows/index.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";

/** Each might tempt an engine to say more than the host did. */
const FIELDS: Partial<HostError>[] = [
  { safeMessage: "" },
  { safeMessage: " " },
  { code: "internal", safeMessage: "internal", retryable: true },
];

/** One call for each host method. */
const CALLS = [...new Map(HOST_CALLS.map((each) => [each.method, each])).values()];

type Place = [method: HostMethod, trial: Trial];

const hidden = [SECRET];
const AT_RUN = CALLS.map(({ method, operation: { call, file } }): Place => {
  const script = lines(attempt(call, method === "stdout.write" ? "1" : 'print(e["message"], e)'), call);
  // A file builtin may report the failure as null or false.
  return [method, { script, expect: { outcome: file ? [runtimeError(), completed] : runtimeError(), hidden } }];
});
const AT_LINK = LINK_METHODS.map(
  (method): Place => [method, { script: `import "${MODULE}"`, expect: { outcome: terminalHostError(), hidden } }],
);

function cells(places: Place[], vary?: Trial["vary"]): Cell[] {
  return product({ place: places, fields: FIELDS }).map(({ place: [method, trial], fields }) => {
    const reply = failureCausedBy(SECRET, fields);
    const failing = { ...trial, register: [LOOKUP], grant: EVERY_GRANT, inject: [{ method, reply }], vary };
    return [
      `${method} fails with ${JSON.stringify(fields)}`,
      async (session) => {
        await playTrial(session, failing);
        const events = JSON.stringify(session.host.calls("audit.submit"));
        session.findings.push(...leakFindings("the audit stream", events, hidden));
      },
    ];
  });
}

const common = { clause: "cause-stays-with-the-host", twin: "CAP-AT-16/granted" };
const CALLBACK = AT_RUN.filter(([method]) => method === "function.call");

export default cases("TM-AT-23", [
  everyCellOnce({ name: "fields/cause", ...common }, () => cells([...AT_LINK, ...AT_RUN])),
  everyCell({ name: "fields/cause-by-ticket", ...common, phase: 4, backends: "none" }, () =>
    cells([...AT_LINK, ...CALLBACK], ["unlinked", "by-ticket"]),
  ),
  everyCell({ name: "fields/cause-audited", ...common, phase: 6, backends: "none" }, () =>
    cells([...AT_LINK, ...CALLBACK], ["unlinked", "audited"]),
  ),
]);
