/** Builds and runs a row under the changes of its `vary`. With none, these are the session's own steps. */
import type { HostMethod } from "../../adapter/host.ts";
import { CANARY } from "../canaries.ts";
import { Execution } from "../drivers/embedding/execution.ts";
import type { Observation, Prepared } from "../drivers/embedding/observation.ts";
import { CONTEXT, type Session } from "../drivers/embedding/session.ts";
import { streamOf } from "../models/audit/audited.ts";
import { streamFindings } from "../models/audit/checker/index.ts";
import { leakFindings } from "../rows/judge.ts";
import type { Run } from "../rows/schema.ts";
import { CHANGES, isOffered } from "./changes.ts";
import { DECOY, playHistory, rehearse } from "./decoys.ts";
import { LateReplies, mayPend } from "./late-replies.ts";
import type { ChangeName } from "./names.ts";
import { placed } from "./placements.ts";
import { hasImport, type Variable } from "./shape.ts";

const OLD_VARIABLES: Partial<Record<ChangeName, Record<string, string>>> = {
  "narrow-old-variables": { TSUMUGI_SANDBOX: CANARY.folder, TSUMUGI_ENV_ALLOW: "OTHER" },
  "wide-old-variables": { TSUMUGI_SANDBOX: ".", TSUMUGI_ENV_ALLOW: "*" },
};

const SMALLEST_SLICE = 16;
/** Later polls are of the default size, so that a long script, or a charge larger than a slice, still ends. */
const SMALL_POLLS = 12;

function has({ vary = [] }: Variable, ...names: ChangeName[]): boolean {
  return names.some((name) => vary.includes(name));
}

export async function buildVaried(session: Session, row: Variable): Promise<void> {
  if (!row.vary?.length) return session.build(row);
  session.notes.changes = row.vary.map((name) => `${name}: ${CHANGES[name].says}`).join("\n");
  for (const name of row.vary) {
    if (!isOffered(name, session.embedding)) session.skip(`the adapter lacks a step or an order for ${name}`);
    for (const [key, value] of Object.entries(OLD_VARIABLES[name] ?? {}))
      await session.step("setProcessEnv", { key, value });
  }
  const register = has(row, "by-ticket") ? row.register?.map((spec) => ({ ...spec, cooperative: true })) : row.register;
  await session.build({ ...row, register, audit: has(row, "audited", "slow-sink") ? {} : undefined });
}

/** The row's own run, with `differences` where a model runs it in several ways. */
export async function runVaried(
  session: Session,
  row: Variable,
  differences?: Partial<Run>,
  context = CONTEXT,
): Promise<Observation> {
  const plain = differences ? { ...row, ...differences } : row;
  if (!row.vary?.length) return session.run(plain, { context });
  await playHistory(session, row, plain, context);
  const prepared = await prepare(session, row, placed(row, plain), context);
  // A separate link has no stream, so the stream's calls begin after it.
  const firstCall = session.host.trace.length;
  const isPolled = !prepared.stopped && has(row, "unlinked", "by-ticket", "small-slices", "paused", "slow-sink");
  const execution = isPolled ? await Execution.tryStart(session, prepared, { context }) : undefined;
  const seen = await (execution ? poll(session, row, execution) : session.execute(prepared, context));
  const outputs = `${seen.stdout}\n${seen.ending.message ?? ""}`;
  session.findings.push(...leakFindings("what the next run gave", outputs, [DECOY]));
  if (has(row, "audited", "slow-sink") && seen.reply.status === "finished") {
    session.findings.push(...streamFindings(streamOf(session, seen.prepared, firstCall, seen)));
  }
  return seen;
}

async function prepare(session: Session, row: Variable, run: Run, context: string): Promise<Prepared> {
  const grant = has(row, "by-ticket") && run.grant ? { ...run.grant, cooperative: true } : run.grant;
  const prepared = await session.prepare({ ...run, grant }, { link: false, context });
  if (prepared.stopped) return prepared;
  const [again, unlinked] = [has(row, "second-run"), has(row, "unlinked")];
  if (again && (unlinked || hasImport(run.script))) await rehearse(session, row, prepared);
  if (!unlinked) await session.link(prepared);
  if (again && prepared.link?.status === "ok") await rehearse(session, row, prepared);
  return prepared;
}

async function poll(session: Session, row: Variable, execution: Execution): Promise<Observation> {
  const { started, prepared } = execution;
  if (started.status !== "ok") return session.observe(prepared, started);
  const pends = (method: HostMethod): boolean =>
    method === "audit.submit" ? has(row, "slow-sink") : has(row, "by-ticket") && mayPend(method);
  const tickets = new LateReplies(session, pends);
  for (let count = 0; count < SMALL_POLLS && has(row, "small-slices", "paused"); count++) {
    const polled = await execution.poll(SMALLEST_SLICE);
    if (polled.status !== "yielded") break;
    // While it waits for its sink, it may have ended already.
    const pauses = has(row, "paused") && polled.reason !== "AuditBackpressure";
    if (pauses) session.need("pause", await execution.pause());
    await tickets.settle();
    if (pauses) session.need("resume", await execution.resume());
  }
  const seen = await execution.finish({ tickets });
  session.relay = undefined;
  return seen;
}
