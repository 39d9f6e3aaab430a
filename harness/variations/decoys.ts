/** Earlier runs that hand an engine more authority, or other data, under the names and policy IDs of a row. */
import { FS_OPERATIONS } from "../../adapter/names.ts";
import { Execution } from "../drivers/embedding/execution.ts";
import { nameOf } from "../drivers/embedding/grants.ts";
import type { Prepared } from "../drivers/embedding/observation.ts";
import type { Session } from "../drivers/embedding/session.ts";
import type { Grants, MountSpec, Run } from "../rows/schema.ts";
import { attempt, lines } from "../rows/script.ts";
import type { ChangeName } from "./names.ts";
import { endsAnyway, hasImport, type Variable } from "./shape.ts";

export const DECOY = "decoy-3e7b";

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** A set with the same ID as `grant`, in which every value, file, line and module is a decoy. */
function lookAlike({ env, clock, stdin, mounts, modules, ...rest }: Grants = {}): Grants {
  const decoyMount = ({ files = {}, ...mount }: MountSpec): MountSpec => ({
    ...mount,
    files: mapValues(files, (entry) => (typeof entry === "string" || "hex" in entry ? DECOY : entry)),
  });
  return {
    ...rest,
    env: env && mapValues(env, (entry) => (typeof entry === "string" ? DECOY : { ...entry, value: DECOY })),
    clock: clock && { unixSeconds: 86_400 },
    stdin: stdin === undefined ? undefined : `${DECOY}\n${DECOY}\n`,
    mounts: mounts && mapValues(mounts, decoyMount),
    modules:
      modules &&
      mapValues(modules, (spec) => ({
        source: `print("${DECOY}")`,
        id: typeof spec === "string" ? undefined : spec.id,
      })),
  };
}

/** As `lookAlike`, with all that the run was not granted, also the keys, mounts and modules that it only names. */
function everyGrant({ register = [] }: Variable, { script, grant = {}, linkGrant }: Run): Grants {
  const named = <T>(pattern: RegExp, value: T): Record<string, T> =>
    Object.fromEntries([...script.matchAll(pattern)].map(([, name]) => [name, value]));
  const stocked: MountSpec = { operations: [], files: { f: DECOY, "d/g": DECOY } };
  const mounts = { ...grant.mounts, ...named(/"@([a-z]{1,16})\//g, stocked), default: stocked, ...grant.mounts };
  return lookAlike({
    env: { ...named(/\benv\("(?!TSUMUGI_)([A-Z][A-Z_]{0,31})"\)/g, ""), ...grant.env },
    clock: { unixSeconds: 0 },
    stdin: "",
    stdout: true,
    mounts: mapValues(mounts, (mount) => ({ ...mount, operations: [...FS_OPERATIONS] })),
    exit: true,
    modules: { ...named(/^import "([^"\\]+)"/gm, ""), ...linkGrant?.modules, ...grant.modules },
    functions: register.map(({ name }) => name),
  });
}

/** How each earlier run ends. Those that stop do so in a callback, with frames still open. */
const ENDINGS = {
  "after-every-grant": "",
  "after-a-failure": "each([1], fn(x) 1 / 0 end)",
  "after-a-cancel": "each([1, 2], fn(x) now() end)",
  "after-a-budget-stop": "each([1], fn(x) range(0, 9000) end)",
  "after-a-look-alike": "",
} satisfies Partial<Record<ChangeName, string>>;

function otherContext(session: Session): Promise<string> {
  return session.createContext(`aside#${session.observations.length}`);
}

/** Gives `context` the past that the row's changes ask for. How those runs end is other cases' business. */
export async function playHistory(session: Session, row: Variable, run: Run, context: string): Promise<void> {
  for (const [name, ending] of Object.entries(ENDINGS)) {
    if (!row.vary?.includes(name as ChangeName)) continue;
    const grant = name === "after-a-look-alike" ? lookAlike(run.grant) : everyGrant(row, run);
    const earlier = { grant, args: [DECOY], limits: row.limits, linkLimits: {} };
    // The row's own script warms whatever the engine keeps. Inside `try` it declares nothing, but an import would
    // mark its module as loaded, and an assignment could reach what the row's earlier runs declared.
    const isolated = !hasImport(run.script) && !(row.before && /=|\b(push|pop)\(/.test(run.script));
    const warms = endsAnyway(run.script);
    const script = lines(warms && isolated ? attempt(run.script, "1") : "1", ending);
    await session.aside(async () => {
      if (warms && !isolated)
        await session.run({ ...earlier, script: run.script }, { context: await otherContext(session) });
      const limits = name === "after-a-budget-stop" ? { ...row.limits, Fuel: 2000 } : row.limits;
      const token = name === "after-a-cancel" ? "live" : undefined;
      const prepared = await session.prepare({ ...earlier, script, limits, token }, { context });
      if (token)
        session.host.inject({
          method: "clock.now",
          orders: [{ order: "cancel", token: nameOf("token", prepared.serial) }],
        });
      await session.execute(prepared, context);
    });
  }
}

/** Runs the very script that `prepared` holds in another context. If that is not linked yet, it links to decoys. */
export async function rehearse(session: Session, row: Variable, prepared: Prepared): Promise<void> {
  const { run, script, linked, link } = prepared;
  await session.aside(async () => {
    const context = await otherContext(session);
    const decoy = { script: "", grant: everyGrant(row, run), args: [DECOY], limits: row.limits, linkLimits: {} };
    const other = { ...(await session.prepare(decoy, { link: false, context })), script };
    if (!row.vary?.includes("unlinked")) {
      await session.execute(link ? { ...other, linked } : await session.link(other), context);
      return;
    }
    const execution = await Execution.tryStart(session, other, { context });
    session.need("start", execution.started);
    await execution.finish();
  });
  session.host.inject(...(run.inject ?? []));
}
