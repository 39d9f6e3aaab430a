import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { CaseResult, Results, Scope } from "../../reports/results.ts";
import { assess } from "../../runner/gate/assess.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const TOY = join(import.meta.dirname, "toy/adapter.ts");
export const CLAUSE = "default-set-is-empty";
export const RUNNER = ["--import", import.meta.resolve("tsx"), join(ROOT, "runner/index.ts")];

/** A folder with these files. Its name has a space and a letter beyond ASCII, as users' folders do. */
export function folderWith(files: Record<string, string | Buffer> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "runner tést ")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A table for the toy. Each row's script is its name up to the first hyphen, and each expects to complete. */
export function toyTable(...rows: (string | { name: string; twin?: string; clause?: string })[]): string {
  const whole = rows.map((row) => {
    const fields = typeof row === "string" ? { name: row } : row;
    return { clause: CLAUSE, script: fields.name.split("-")[0], expect: { outcome: { kind: "Completed" } }, ...fields };
  });
  return JSON.stringify({ requirement: "CAP-AT-01", rows: whole });
}

export function statuses({ cases }: Pick<Results, "cases">): Record<string, string> {
  return Object.fromEntries(cases.map(({ id, status }) => [id.slice(id.indexOf("/") + 1), status]));
}

export function capconf(cwd: string, ...args: string[]): Promise<{ code: unknown; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [...RUNNER, ...args], { cwd, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export function result(
  name: string,
  status: CaseResult["status"] = "pass",
  more: Partial<CaseResult> = {},
): CaseResult {
  const id = name.includes("/") ? name : `CAP-AT-01/${name}`;
  const signature = status === "fail" ? { signature: "outcome: Denied" } : {};
  const requirements = [id.slice(0, id.indexOf("/"))];
  return {
    id,
    surface: "embedding",
    backend: "tree",
    requirements,
    clauses: [CLAUSE],
    phase: 2,
    status,
    ...signature,
    ...more,
  };
}

export function scope(selection: Partial<Scope["selection"]> = {}, more: Partial<Scope> = {}): Scope {
  return {
    selection: { only: [], require: [], surfaces: [], backends: [], tables: [], ...selection },
    offers: { embedding: ["tree", "vm"], cli: [], acl: [] },
    whole: true,
    citations: {},
    planned: {},
    unmet: [],
    ...more,
  };
}

export function assessed(cases: CaseResult[], within = scope(), baselineProblems: string[] = []): Results {
  const target = { name: "toy", surfaces: ["embedding"], backends: ["tree", "vm"] };
  return assess(cases, {
    seed: 1,
    target,
    platform: "linux",
    complete: true,
    durationMs: 0,
    scope: within,
    baselineProblems,
  });
}
