/** Reads the files that a target lists as its core, less those that it allows to reach the OS. */
import { join, posix } from "node:path";
import { glob } from "tinyglobby";
import type { LoadedTarget, Verdict } from "../case.ts";
import { readTextFile } from "../text-file.ts";
import type { Reach } from "./reach.ts";
import { scanRust, testModulesOf } from "./rust.ts";
import { scanTypeScript } from "./typescript.ts";

const PLACES_SHOWN = 50;

function scannerFor(file: string): ((source: string) => Reach[]) | undefined {
  if (file.endsWith(".rs")) return scanRust;
  return /\.[cm]?[jt]s$/.test(file) ? scanTypeScript : undefined;
}

/** Each test module's path, less `.rs` or what lies below it. */
function testModules(sources: Map<string, string>): string[] {
  return [...sources].flatMap(([file, source]) => {
    if (!file.endsWith(".rs")) return [];
    const folder = /(^|\/)(lib|main|mod)\.rs$/.test(file) ? posix.dirname(file) : file.slice(0, -".rs".length);
    return testModulesOf(source).map((name) => posix.join(folder, name));
  });
}

export async function scanCore({ definition: { core }, folder }: LoadedTarget): Promise<Verdict> {
  if (!core) return { status: "skipped", reason: "the target names no core.sources to scan" };
  const matching = (patterns: string[]): Promise<string[]> => glob(patterns, { cwd: folder });
  const listed = (await matching(core.sources)).sort();
  const stale = [];
  for (const pattern of core.sources)
    if (!pattern.startsWith("!") && (await matching([pattern])).length === 0) stale.push(pattern);
  const readable = listed.filter(scannerFor);
  if (stale.length === 0 && readable.length === 0) {
    return {
      status: "skipped",
      reason: "the core has no Rust or TypeScript file, and the scan reads no other language",
    };
  }

  const sources = new Map(readable.map((file) => [file, readTextFile(join(folder, file))]));
  const allowed = new Set(await matching(core.allow ?? []));
  const tests = testModules(sources);
  const scanned = readable.filter(
    (file) => !allowed.has(file) && !tests.some((module) => file === `${module}.rs` || file.startsWith(`${module}/`)),
  );
  if (stale.length > 0 || scanned.length === 0) {
    const actual = stale.length > 0 ? `nothing matches ${stale.join(", ")}` : "core.allow covers them all";
    return {
      status: "blocked",
      findings: [{ check: "core.sources", expected: "files to scan", actual }],
      evidence: {},
    };
  }

  const found = scanned
    .map((file) => ({ file, reaches: scannerFor(file)?.(sources.get(file) ?? "") ?? [] }))
    .filter(({ reaches }) => reaches.length > 0);
  if (found.length === 0) return { status: "pass" };
  const places = found.flatMap(({ file, reaches }) => reaches.map(({ line, text }) => `${file}:${line}: ${text}`));
  return {
    status: "fail",
    // Without line numbers, so that a baseline survives an unrelated edit.
    findings: found.map(({ file, reaches }) => ({
      check: file,
      expected: "no direct use of the process",
      actual: [...new Set(reaches.map(({ text }) => text))].sort().join(", "),
    })),
    evidence: {
      notes: {
        places: places.slice(0, PLACES_SHOWN).join("\n"),
        advice: "Move each use behind an adapter. If the file is an adapter or the command, list it in core.allow.",
      },
    },
  };
}
