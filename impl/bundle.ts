/** Turns an entry point into one plain JavaScript file, so that starting it costs little more than starting Node. */
import { createHash, randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BUNDLES_KEPT = 32;
/** A bundle this young may belong to a run that is still going. */
const IN_USE_MS = 60 * 60 * 1000;

/**
 * A command that runs `entry`, built from the sources as they are now. The entry may be named `.ts` even where only
 * the built `.js` exists. It becomes CommonJS, which starts faster: it cannot use top-level await or `import.meta`.
 */
export function bundledCommand(entry: URL): () => Promise<string[]> {
  return async () => [process.execPath, store(await bundle(fileURLToPath(entry)))];
}

async function bundle(entry: string): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [entry.replace(/\.[jt]s$/, "")],
    absWorkingDir: dirname(entry),
    bundle: true,
    platform: "node",
    format: "cjs",
    target: `node${process.versions.node}`,
    banner: { js: '"use strict";' },
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    lineLimit: 120,
    logLevel: "silent",
    logOverride: { "empty-import-meta": "error" },
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

function store(code: string): string {
  const folder = privateFolder();
  const file = join(folder, `${createHash("sha256").update(code).digest("hex").slice(0, 32)}.cjs`);
  // Writing again renews the file's age, and the rename shows other processes either copy whole.
  const draft = join(folder, `${randomUUID()}.tmp`);
  writeFileSync(draft, code);
  renameSync(draft, file);
  prune(folder);
  return file;
}

/** Whoever can write here chooses the code that runs, so a folder that someone else prepared is refused. */
function privateFolder(): string {
  const uid = process.getuid?.();
  const folder = join(tmpdir(), `capconf-bundles-${uid ?? "user"}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (uid !== undefined && !(found.isDirectory() && found.uid === uid && (found.mode & 0o077) === 0)) {
    throw new Error(`${folder} is not a folder private to this user: remove it, or set TMPDIR to another place`);
  }
  return folder;
}

function prune(folder: string): void {
  const newestFirst = readdirSync(folder)
    .map((name) => join(folder, name))
    .map((file) => ({ file, written: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now() }))
    .sort((a, b) => b.written - a.written);
  for (const { file, written } of newestFirst.slice(BUNDLES_KEPT)) {
    if (Date.now() - written > IN_USE_MS) rmSync(file, { force: true });
  }
}
