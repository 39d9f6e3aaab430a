/** Faults that come as the output of `git diff impl`. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PROJECT, readFiles } from "../../scripts/javascript.ts";
import type { Edit, Patch } from "./patch.ts";
import { readReference } from "./workshop.ts";

const reference = readReference();

/** As many of the files as apply together. */
export function together(files: string[]): Patch & { files: string[] } {
  const cwd = mkdtempSync(join(tmpdir(), "capconf-blind-"));
  cpSync(join(PROJECT, "impl"), join(cwd, "impl"), { recursive: true });
  const applied = files.filter((file) => spawnSync("git", ["apply", "-C2", resolve(file)], { cwd }).status === 0);
  const changed = [...readFiles(join(cwd, "impl"), ["**"])].filter(([name, text]) => text !== reference.get(name));
  rmSync(cwd, { recursive: true });
  if (applied.length === 0) throw new Error(`${files.join(", ")} does not apply`);
  const edits = changed.map(([name, text]): Edit => [name, reference.get(name) ?? "", text]);
  return { name: applied.join(" "), edits, files: applied };
}
