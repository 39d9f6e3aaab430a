/** Cases in code, each of which leans on one promise of CaseContext. */
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Case, Verdict } from "../../../harness/case.ts";

function holds(condition: boolean): Verdict {
  const findings = [{ check: "promise", expected: "kept", actual: "broken" }];
  return condition ? { status: "pass" } : { status: "fail", findings, evidence: {} };
}

function aCase(name: string, run: Case["run"], more: Partial<Case> = {}): Case {
  return {
    id: `CAP-AT-01/${name}`,
    surface: "embedding",
    clauses: ["default-set-is-empty"],
    backends: "none",
    run,
    ...more,
  };
}

const seen = { own: "", shared: "", made: 0, disposed: 0, spoiled: false };

const share: Case["run"] = async (context) => {
  const earlier = seen.own;
  seen.own = context.scratch();
  const create = async (scratch: () => string) => {
    seen.made++;
    return scratch();
  };
  seen.shared = await context.shared("folder", create, async () => void seen.disposed++);
  return holds(seen.made === 1 && seen.disposed === 0 && existsSync(seen.shared) && !existsSync(earlier));
};

export default [
  aCase("shares-1", share, { group: "sharing" }),
  aCase("after-the-group", async () => holds(seen.disposed === 1 && !existsSync(seen.shared))),
  aCase("shares-2", share, { group: "sharing" }),
  aCase("real-stdout", async ({ target }) => {
    const engine = (await target.embedding()).process;
    process.stdout.write("on the real stdout");
    return holds(engine?.takeStdout() === "on the real stdout" && engine.takeStdout() === "");
  }),
  aCase("outlasts-the-timeout", async ({ heartbeat, timeoutMs }) => {
    for (let beat = 0; beat < 15; beat++) await sleep(timeoutMs / 10).then(() => heartbeat(`beat ${beat}`));
    return holds(true);
  }),
  aCase("dies-on-purpose", async () => process.exit(3), { isolation: { judgeDeath: ({ code }) => holds(code === 3) } }),
  aCase(
    "spoils",
    async () => {
      seen.spoiled = true;
      return holds(true);
    },
    { isolation: { judgeDeath: () => holds(false) } },
  ),
  aCase("is-not-spoiled", async () => holds(!seen.spoiled)),
  aCase("dies-after-a-note", async ({ heartbeat }) => {
    heartbeat("trial 41");
    return process.exit(1);
  }),
];
