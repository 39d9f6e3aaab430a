/** Needs cargo, with the crates of cap-std, and Go 1.26.5 or later. */
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runTarget } from "../../../runner/run.ts";

const EXAMPLES = join(import.meta.dirname, "../../../examples/handles");

test.concurrent.for(["cap-std", "go-root"])(
  "%s fails only as its baseline records",
  async (name, { onTestFinished }) => {
    const cwd = mkdtempSync(join(tmpdir(), "capconf händle "));
    onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
    cpSync(join(EXAMPLES, name), cwd, { recursive: true });
    const { cases, gate } = await runTarget({ cwd, jobs: 1, baseline: "capconf-baseline.yaml" });
    const unexpected = cases.filter(({ status }) => status !== "pass" && status !== "known");
    expect(unexpected.map(({ id, findings, reason }) => [id, findings?.[0] ?? reason])).toEqual([]);
    expect(gate.problems).toEqual([]);
    const passed = cases.filter(({ status }) => status === "pass").map(({ id }) => id);
    for (const kind of ["final-out/read", "target-endings", "race/folder", "race/link"]) {
      expect(passed).toContain(`CAP-AT-11/follow/${kind}`);
    }
  },
);
