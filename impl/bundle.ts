/** Turns an entry point into one JavaScript file that is compiled once, so that starting it costs little more than starting Node. */
import { createHash, randomUUID } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { BuildOptions } from "esbuild";

const ENTRIES_KEPT = 64;
/** A bundle this young may belong to a run that is still going. */
const IN_USE_MS = 60 * 60 * 1000;

/**
 * Runs the bundle beside it from V8's code cache, which its first start writes. That start compiles every function,
 * since the next may take another path. Node's own `enableCompileCache` needs Node 22.
 */
const STARTER = `const fs = require("node:fs");
const [code, cache] = [__dirname + "/code.cjs", __dirname + "/code.cache"];
const source = "(function (require, module, exports) {" + fs.readFileSync(code, "utf8") + "\\n})";
const compile = (cachedData) => new (require("node:vm").Script)(source, { filename: code, cachedData });
function compileAndStore() {
  const { setFlagsFromString } = require("node:v8");
  setFlagsFromString("--no-lazy");
  const script = compile();
  setFlagsFromString("--lazy");
  try {
    fs.writeFileSync(cache + process.pid, script.createCachedData());
    fs.renameSync(cache + process.pid, cache);
  } catch {
    // The cache only saves time.
  }
  return script;
}
(fs.existsSync(cache) ? compile(fs.readFileSync(cache)) : compileAndStore()).runInThisContext()(require, module, exports);
`;

/**
 * A command that runs `entry`, built from the sources as they are now. The entry may be named `.ts` even where only
 * the built `.js` exists. It becomes CommonJS, which starts faster: it cannot use top-level await or `import.meta`.
 */
export function bundledCommand(entry: URL): () => Promise<string[]> {
  return async () => {
    const path = fileURLToPath(entry);
    const receipt = join(privateFolder(), `${digest(path + process.version)}.json`);
    return [process.execPath, stillCurrent(receipt) ?? (await bundle(path, receipt))];
  };
}

/** The last bundle of an entry point, and the state of each file that went into it. */
interface Receipt {
  file: string;
  sources: [path: string, stamp: string][];
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

function stampOf(path: string): string {
  const { ctimeMs, mtimeMs, size } = statSync(path);
  return `${ctimeMs} ${mtimeMs} ${size}`;
}

function stillCurrent(receipt: string): string | undefined {
  try {
    const { file, sources }: Receipt = JSON.parse(readFileSync(receipt, "utf8"));
    if (sources.some(([path, stamp]) => stampOf(path) !== stamp)) return undefined;
    // So that it is not pruned while in use.
    for (const path of [file, join(dirname(file), "code.cjs"), dirname(file)]) utimesSync(path, new Date(), new Date());
    return file;
  } catch {
    // There is none yet, or a file that it names is gone.
    return undefined;
  }
}

export function bundleOptions(entry: string): BuildOptions {
  return {
    entryPoints: [entry.replace(/\.[jt]s$/, "")],
    absWorkingDir: dirname(entry),
    bundle: true,
    platform: "node",
    format: "cjs",
    target: `node${process.versions.node}`,
    // A script that the starter compiles has no `import()`.
    supported: { "dynamic-import": false },
    banner: { js: '"use strict";' },
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    lineLimit: 120,
    logLevel: "silent",
    logOverride: { "empty-import-meta": "error" },
  };
}

async function bundle(entry: string, receipt: string): Promise<string> {
  const { build } = await import("esbuild");
  const began = Date.now();
  const { outputFiles, metafile } = await build({ ...bundleOptions(entry), write: false, metafile: true });
  const code = outputFiles.map((output) => output.text).join("");
  const folder = join(dirname(receipt), digest(STARTER + code + process.version));
  const file = join(folder, "start.cjs");
  mkdirSync(folder, { recursive: true });
  store(join(folder, "code.cjs"), code);
  store(file, STARTER);
  const paths = [
    fileURLToPath(import.meta.url),
    ...Object.keys(metafile.inputs).map((input) => resolve(dirname(entry), input)),
  ];
  const sources = paths.map((path) => [path, stampOf(path)]);
  // A file that changed during the build may have been read before it did.
  if (paths.every((path) => statSync(path).ctimeMs < began)) store(receipt, JSON.stringify({ file, sources }));
  prune(dirname(receipt));
  return file;
}

/** Writing again renews the age of the file and its folder, and the rename shows other processes either copy whole. */
function store(file: string, text: string): void {
  const draft = join(dirname(file), `${randomUUID()}.tmp`);
  writeFileSync(draft, text);
  renameSync(draft, file);
}

/** Whoever can write here chooses the code that runs, so a folder that someone else prepared is refused. */
function privateFolder(): string {
  const uid = process.getuid?.();
  const folder = join(tmpdir(), `capconf-commands-${uid ?? "user"}`);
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
  for (const { file, written } of newestFirst.slice(ENTRIES_KEPT)) {
    if (Date.now() - written > IN_USE_MS) rmSync(file, { force: true, recursive: true });
  }
}
