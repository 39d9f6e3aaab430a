/** Trials through an embedding adapter: on the engine's own OS-backed handle, or on the fake. */
import { fixedClock } from "../../../../fakes/clock.ts";
import { FakeDirectory } from "../../../../fakes/directory.ts";
import { showTrace } from "../../../drivers/embedding/evidence.ts";
import type { GrantedFakes } from "../../../drivers/embedding/grants.ts";
import type { Session } from "../../../drivers/embedding/session.ts";
import { showOutcome } from "../../../rows/outcomes.ts";
import type { Grants } from "../../../rows/schema.ts";
import { escapes } from "../judge.ts";
import { programOf } from "../script.ts";
import { askedPolicy, oneByOne, operationsOf, type Runner, type Trial, type TrialResult } from "../trial.ts";
import type { Disk, DiskWorld } from "./disk-world.ts";
import { memoryWorld } from "./memory-world.ts";

const STOPPED_CLOCK = fixedClock(0);

function grantsFor({ mounts, steps }: Trial, world?: DiskWorld): Grants {
  const specs = Object.entries(mounts).map(([name, mount]) => [
    name,
    { operations: operationsOf(mount), symlinkPolicy: askedPolicy(mount.policy), osPath: world?.pathOf(mount.folder) },
  ]);
  const clock = steps.some(({ before }) => before) ? { clock: STOPPED_CLOCK } : {};
  return { stdout: true, ...clock, mounts: Object.fromEntries(specs) };
}

async function run(session: Session, { steps, race }: Trial, fakes: GrantedFakes): Promise<Omit<TrialResult, "after">> {
  const { script, read } = programOf(steps, race);
  session.context.heartbeat(script);
  const { stdout, ending, calls } = await session.run({ script }, { fakes });
  const findings = [{ check: "outcome", expected: "Completed", actual: showOutcome(ending) }];
  return {
    replies: read(stdout),
    spec: session.context.target.definition.spec,
    trouble: ending.kind === "Completed" ? undefined : { status: "fail", findings },
    evidence: () => ({ script, trace: race ? undefined : showTrace(calls) }),
  };
}

export function osRunner(session: Session, disk: Disk): Runner {
  return oneByOne(async (trial) => {
    const world = disk.worldOf(trial);
    const fakes = await session.grant(grantsFor(trial, world));
    const turns = trial.steps.filter(({ before }) => before);
    session.host.beforeCall = (method) => {
      if (method === "clock.now") for (const change of turns.shift()?.before ?? []) world.change(change);
    };
    const report = await world
      .during(trial, () => run(session, trial, fakes))
      .catch((error: unknown) => {
        // An adapter that throws may have been outside first.
        session.findings.push(...escapes(trial, world.inspect()));
        throw error;
      });
    const replies = report.replies.map((reply) => world.withoutHostPath(reply));
    return { ...report, replies, ...world.inspect() };
  });
}

function trade(directory: FakeDirectory | undefined, [one, other]: [string, string]): void {
  directory?.move(one, ".exchanged");
  directory?.move(other, one);
  directory?.move(".exchanged", other);
}

export function fakeRunner(session: Session): Runner {
  return oneByOne(async (trial) => {
    const { variant, exchange, exchangeBefore } = trial;
    const world = memoryWorld(trial, (files, symlinkPolicy) => new FakeDirectory({ files, symlinkPolicy, variant }));
    const fakes = await session.grant(grantsFor(trial));
    for (const { mount, directory } of fakes.grants.flatMap((grant) => ("mounts" in grant ? grant.mounts : []))) {
      session.host.add(directory.handle, world.directories.get(mount) ?? {});
    }
    let calls = 0;
    session.host.beforeCall = (method) => {
      if (!/^(dir|file)\./.test(method)) return;
      if (calls++ === exchangeBefore && exchange) trade(world.directories.get("default"), exchange);
    };
    const report = await run(session, trial, fakes);
    return { ...report, after: world.snapshot(), calls };
  });
}
