/** Sets up a runner for a case, and skips the case where this platform cannot show it. */
import type { CaseContext, LoadedTarget, Verdict } from "../../../case.ts";
import { play } from "../../../drivers/embedding/play.ts";
import { judge } from "../judge.ts";
import { CANARY_MARK, type Runner, type RunnerName, rootedAt, type Trial, type WithRunner } from "../trial.ts";
import { cliRunner } from "./cli.ts";
import { Disk } from "./disk-world.ts";
import { fakeRunner, osRunner } from "./embedding.ts";
import { CannotBuild } from "./special-files.ts";
import { wireHandleRunner } from "./wire-handle.ts";

type Body = Parameters<WithRunner>[0];

async function runOn(context: CaseContext, name: RunnerName, body: Body): Promise<Verdict> {
  const disk = name !== "fake" && (await context.shared("disk", async (scratch) => new Disk(scratch())));
  if (disk && name !== "os") return body(cliRunner(context, name, disk));
  const handle = context.target.facts.handle && (await context.target.handle?.());
  if (disk && handle) return body(wireHandleRunner(context, handle, disk));
  let own: Verdict | undefined;
  const { verdict } = await play(context, async (session) => {
    await session.build();
    own = await body(disk ? osRunner(session, disk) : fakeRunner(session));
  });
  // What the session itself finds wrong, such as a missing step, comes first.
  if (verdict.status === "pass") return own ?? verdict;
  if (!own || !showsEscape(own) || !("findings" in own)) return verdict;
  return { ...own, findings: [...own.findings, ...("findings" in verdict ? verdict.findings : [])] };
}

/** Whether something outside a root was read or changed, which no other finding and no platform excuses. */
function showsEscape(verdict: Verdict): boolean {
  const findings = "findings" in verdict ? verdict.findings : [];
  return findings.some(
    ({ check, actual }) => /^(outside the root|ambient|leak)/.test(check) || actual.includes(CANARY_MARK),
  );
}

/** Passes only if plain access is refused with the code that CAP 8.3 gives, and to no effect. */
const CONTROL: Trial = {
  tree: { "root/f": "inside" },
  mounts: rootedAt("DenyAll"),
  variant: "secure-resolution-unsupported",
  steps: [
    { op: "read_file", path: "f" },
    { op: "write_file", path: "f" },
  ],
};

async function answersUnsupported(runner: Runner): Promise<Verdict> {
  const [result] = await runner([CONTROL]);
  const says = result?.replies.every((reply) => reply && "error" in reply && /secure.?resolution/i.test(reply.error));
  return result && says && judge(CONTROL, result).length === 0
    ? { status: "skipped", reason: "the engine answers SecureResolutionUnsupported on this platform" }
    : { status: "pass" };
}

const controls = { os: new WeakMap<LoadedTarget, Verdict>(), safe: new WeakMap<LoadedTarget, Verdict>() };

/** The skip for an engine that answers plain access to a real folder with SecureResolutionUnsupported. */
export async function unsupportedOn(context: CaseContext, name: "os" | "safe"): Promise<Verdict | undefined> {
  const control = controls[name].get(context.target) ?? (await runOn(context, name, answersUnsupported));
  controls[name].set(context.target, control);
  return control.status === "skipped" ? control : undefined;
}

export function runnerFor(context: CaseContext, name: RunnerName): WithRunner {
  return (body) => unlessUnsupported(context, name, body);
}

async function unlessUnsupported(context: CaseContext, name: RunnerName, body: Body): Promise<Verdict> {
  try {
    const verdict = await runOn(context, name, body);
    if (name === "fake" || !("findings" in verdict) || showsEscape(verdict)) return verdict;
    // The legacy profile refuses to start on such a platform, so the safe one answers for it.
    return (await unsupportedOn(context, name === "os" ? name : "safe")) ?? verdict;
  } catch (error) {
    if (error instanceof CannotBuild) return { status: "skipped", reason: error.message };
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall !== "symlink" || code === "EEXIST") throw error;
    return { status: "skipped", reason: `this machine cannot make symlinks: ${code}` };
  }
}
