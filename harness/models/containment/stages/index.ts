/** Sets up a stage for a case, and skips the case where this platform cannot show it. */
import type { CaseContext, LoadedTarget, Verdict } from "../../../case.ts";
import { play } from "../../../drivers/embedding/play.ts";
import { judge } from "../judge.ts";
import { CANARY_MARK, rootedAt, type Stage, type StageName, type Trial, type Venue } from "../trial.ts";
import { batched, cliStage } from "./cli.ts";
import { Disk } from "./disk-world.ts";
import { fakeStage, osStage } from "./embedding.ts";

type Body = Parameters<Venue>[0];

async function bare(context: CaseContext, name: StageName, body: Body, batch?: () => Trial[]): Promise<Verdict> {
  const disk = name !== "fake" && (await context.shared("disk", async (scratch) => new Disk(scratch())));
  if (disk && name !== "os") {
    const stage = cliStage(context, name, disk);
    return body(batch ? await batched(context, stage, batch) : stage);
  }
  let own: Verdict | undefined;
  const { verdict } = await play(context, async (session) => {
    await session.build();
    own = await body(disk ? osStage(session, disk) : fakeStage(session));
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

async function answersUnsupported(stage: Stage): Promise<Verdict> {
  const [performed] = await stage([CONTROL]);
  const says = performed?.replies.every(
    (reply) => reply && "error" in reply && /secure.?resolution/i.test(reply.error),
  );
  return performed && says && judge(CONTROL, performed).length === 0
    ? { status: "skipped", reason: "the engine answers SecureResolutionUnsupported on this platform" }
    : { status: "pass" };
}

const controls = { os: new WeakMap<LoadedTarget, Verdict>(), safe: new WeakMap<LoadedTarget, Verdict>() };

/** `batch` is what the cases of this group will ask of the command line, so that one process can do it all. */
export async function onStage(
  context: CaseContext,
  name: StageName,
  body: Body,
  batch?: () => Trial[],
): Promise<Verdict> {
  try {
    const verdict = await bare(context, name, body, batch);
    if (name === "fake" || !("findings" in verdict) || showsEscape(verdict)) return verdict;
    // The legacy profile refuses to start on such a platform, so the safe one answers for it.
    const asked = name === "os" ? name : "safe";
    const control = controls[asked].get(context.target) ?? (await bare(context, asked, answersUnsupported));
    controls[asked].set(context.target, control);
    return control.status === "skipped" ? control : verdict;
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall !== "symlink" || code === "EEXIST") throw error;
    return { status: "skipped", reason: `this machine cannot make symlinks: ${code}` };
  }
}
