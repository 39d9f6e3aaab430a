/** Two executions take turns at the same work, each on its own data. Wherever one gives way, the other changes nothing. */
import type { HostMethod } from "../../../adapter/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { FILE_CALLS, FILES, mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { isEffect } from "../../../harness/rows/calls.ts";
import { attempt, block, cases, completed, lines } from "../../../harness/rows/index.ts";
import type { Run } from "../../../harness/rows/schema.ts";
import { mayPend } from "../../../harness/variations/late-replies.ts";

const OWNERS = ["ann", "bob"];
const MOST_TURNS = 5000;
/** Each wait has events of its own, so an engine may get nowhere with a sink that always pends. */
const PENDING_TURNS = 400;

/** Each builds its result in steps, between which a slice can end. */
const COMPUTED = [
  '[own, own + "!", [own]]',
  "{own: [own], upper(own): own}",
  'f"{own}-{len(own)}-{own}"',
  'join(split(own + "," + own, ","), own)',
  'replace(own + own, own, own + ".")',
  'sort([own + "b", own + "a"])',
  "reverse([own, 1])",
  "keys({own: 1})",
  "map([1, 2], fn(n) own + to_str(n) end)",
  "filter([own, 1], fn(item) item == own end)",
  "pair(own, pair(1, own))",
];

function workOf(owner: string, cooperative: boolean): Run {
  const files = Object.fromEntries(Object.entries(FILES).map(([path, entry]) => [`${owner}/${path}`, entry]));
  const script = lines(
    `import "${owner}"`,
    "let own = args()[0]",
    block("fn pair(first, second)", "return [first, second]"),
    `print(${owner}_echo(own, [imported, {own: own}]))`,
    "print([env(own), now(), input()])",
    'write_file(own + "/own", own)',
    'print([read_file(own + "/own"), read_lines(own + "/own"), list_dir(own)])',
    ...FILE_CALLS.map(({ call, subject }) => attempt(`print(${call(`own + "/${subject}"`)})`, 'print(e["type"])')),
    ...COMPUTED.map((expression) => `print(${expression})`),
    block("for item in [own, imported]", `${owner}_echo(item, 1)`),
  );
  const grant = {
    env: { [owner]: `${owner}'s value` },
    clock: { unixSeconds: owner.charCodeAt(0) },
    stdin: `${owner}'s line\n`,
    stdout: true,
    mounts: { default: mount(undefined, files) },
    modules: { [owner]: `let imported = "${owner}'s module"` },
    functions: [`${owner}_echo`],
    cooperative,
  };
  return { script, grant, args: [owner] };
}

interface Mode {
  maxFuel?: number;
  pends?: (method: HostMethod) => boolean;
  audited?: boolean;
}

/** What each owner asked of the host, printed and left in its folder. */
async function takeTurns(session: Session, owners: string[], { maxFuel, pends, audited }: Mode): Promise<unknown[]> {
  const tickets = pends && new Tickets(session, pends);
  const sides: { execution: Execution; calls: string[] }[] = [];
  for (const owner of owners) {
    const context = await session.createContext(`${owner}#${session.observations.length}`);
    const work = workOf(owner, pends !== undefined && !audited);
    const execution = await Execution.start(session, work, { context, link: false, overlapping: true });
    sides.push({ execution, calls: [] });
  }
  for (let turn = 0; turn < MOST_TURNS && sides.some(({ execution }) => !execution.seen); turn++) {
    for (const { execution, calls } of sides.filter(({ execution }) => !execution.seen)) {
      const from = session.host.trace.length;
      await execution.poll(maxFuel);
      calls.push(...session.host.trace.slice(from).filter(isEffect).map(showRequest));
    }
    await tickets?.settle();
    if (turn === PENDING_TURNS) session.host.beforeCall = undefined;
  }
  const results: unknown[] = [];
  for (const { execution, calls } of sides) {
    const seen = await execution.finish({ tickets });
    if (owners.length === 1) session.given(seen, { outcome: completed, prints: owners });
    else session.expect(seen, { outcome: completed });
    // An engine may print in pieces, so printing is judged by its whole text.
    const asked = calls.filter((call) => !call.startsWith("stdout."));
    results.push({ stdout: seen.stdout, asked, files: seen.trees().default?.after });
  }
  return results;
}

/** The first mode also runs each owner alone, which is what the others are held to. */
function sideBySide(label: string, modes: [Mode, ...Mode[]]): Cell {
  const [{ pends, audited }] = modes;
  return [
    label,
    async (session) => {
      await session.build({
        register: OWNERS.map((owner) => ({
          name: `${owner}_echo`,
          arity: { kind: "Exact", count: 2 },
          returns: "arguments",
          cooperative: pends !== undefined && !audited,
        })),
        admission: { maxActive: 2, maxQueued: 0 },
        audit: audited ? {} : undefined,
      });
      const alone: unknown[] = [];
      for (const owner of OWNERS) alone.push(...(await takeTurns(session, [owner], modes[0])));
      for (const mode of modes) {
        const check = `beside another execution, with ${mode.maxFuel ?? "the default"} fuel to a slice`;
        const together = await takeTurns(session, OWNERS, mode);
        if (!together.every((result, index) => session.equal(check, result, alone[index]))) return;
      }
    },
  ];
}

/** Each size ends its slices at other charges. */
const SLICES: Mode[] = [16, 17, 18, 19, 21, 23, 26, 29].map((maxFuel) => ({ maxFuel }));
const clause = "history-leaks-no-data";

export default cases("TM-AT-20", [
  everyCell({ name: "side-by-side/slices", clause, phase: 4 }, () => [sideBySide("small slices", [{}, ...SLICES])]),
  everyCellOnce({ name: "side-by-side/pending-calls", clause, phase: 4 }, () => [
    sideBySide("each call pends", [{ pends: mayPend }]),
  ]),
  everyCellOnce({ name: "side-by-side/slow-sink", clause, phase: 6 }, () => [
    sideBySide("each batch pends", [{ pends: (method) => method === "audit.submit", audited: true }]),
  ]),
]);
