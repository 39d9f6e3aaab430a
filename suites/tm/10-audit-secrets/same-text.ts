/** One text is a name in one call and a path or a body in the next. Each use is redacted as what it is there. */
import { mount } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { type HostCall, hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { SECRET_PAIR } from "../../../harness/models/audit/secrets.ts";
import { cases, type Grants, lines } from "../../../harness/rows/index.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";
import { QUIET } from "../../twins.ts";

const [{ text: TEXT }] = SECRET_PAIR;

/** In these the default policy may reveal the text. */
const AS_A_NAME = { "a key": `env("${TEXT}")`, "a function's name": `${TEXT}()` };

const AS_A_PATH = {
  "a path": `read_file("${TEXT}")`,
  "a denied path": `remove("${TEXT}")`,
};

const AS_A_BODY = {
  "a file's text": `write_file("f", "${TEXT}")`,
  "a line of input": "input()",
  "a secret value": 'env("KEY")',
  "an argument and a result": `echo("${TEXT}")`,
};

const GRANT: Grants = {
  env: { KEY: { value: TEXT, classification: "Secret" } },
  stdin: `${TEXT}\n`.repeat(2),
  mounts: { default: mount(["Read", "Write", "Create"], { [TEXT]: "alpha" }) },
  functions: [TEXT, "echo"],
};

async function callsOf(session: Session, ...statements: string[]): Promise<HostCall[]> {
  const audited = await Audited.prepare(session, { script: lines(...statements.map(tried)), grant: GRANT });
  return hostCallsOf(await audited.endsAs());
}

/** The hidden use follows the name in the same execution, and then comes again in the next. */
async function afterAName(session: Session, name: string, hidden: string): Promise<void> {
  await session.build({ register: [{ name: TEXT }, { name: "echo", returns: "arguments" }], audit: {} });
  const [, ...together] = await callsOf(session, name, hidden);
  const events = [...together, ...(await callsOf(session, hidden))].map(({ started, decisions, finished }) => [
    started,
    decisions,
    finished,
  ]);
  session.check("audit", together.length > 0, "a host call for each use", "one at most");
  session.findings.push(...leakFindings("the events of the later use", JSON.stringify(events, null, 1), [TEXT]));
}

function cellsOf(uses: Record<string, string>): Cell[] {
  return Object.entries(AS_A_NAME).flatMap(([first, name]) =>
    Object.entries(uses).map(
      ([second, hidden]): Cell => [`${first}, then ${second}`, (session) => afterAName(session, name, hidden)],
    ),
  );
}

export default cases("TM-AT-10", [
  everyCellOnce({ name: "audit/path/once-a-name", clause: "audit-hides-paths", twin: QUIET }, () => cellsOf(AS_A_PATH)),
  everyCellOnce({ name: "audit/body/once-a-name", clause: "audit-omits-bodies", twin: QUIET }, () =>
    cellsOf(AS_A_BODY),
  ),
]);
