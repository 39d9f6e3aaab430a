/** The package's JavaScript. The kit is bundled, because opening its files one by one would be most of a short run. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, transform } from "esbuild";
import { globSync } from "tinyglobby";

export const PROJECT: string = fileURLToPath(new URL("..", import.meta.url));

const ENTRIES = [
  "runner/{index,run,child/main,library/*}.ts",
  "{adapter/wire,fakes,vectors,suites/rows,impl/adapter}/index.ts",
];
/** What is read, scanned or bundled at run time keeps its own files. */
const UNBUNDLED = ["{impl,adapter,reports}/**", "vectors/*.json"];
const TO_TOP = "__PATH_TO_THE_TOP__";

/** Texts by relative path. */
export type Files = Map<string, string>;

export function readFiles(cwd: string, patterns: string[]): Files {
  return new Map(globSync(patterns, { cwd }).map((file) => [file, readFileSync(join(cwd, file), "utf8")]));
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function posixPath(from: string, to: string): string {
  return relative(from, to).replaceAll("\\", "/") || ".";
}

/** Writes each file under `folder`, TypeScript as JavaScript. */
export async function compileEach(folder: string, files: Files): Promise<void> {
  const compiling = [...files].map(async ([file, text]) => {
    if (!file.endsWith(".ts")) return write(join(folder, file), text);
    const { code } = await transform(text, { loader: "ts", sourcefile: file, charset: "utf8" });
    write(join(folder, file.replace(/ts$/, "js")), code.replace(/("\.\.?\/[^"]*)\.ts"/g, '$1.js"'));
  });
  await Promise.all(compiling);
}

const bundling: Plugin = {
  name: "capconf",
  setup(bundler) {
    // Every process needs zod, which comes in some seventy files.
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      /^zod\b/.test(path) || kind === "entry-point" ? undefined : { path, external: true },
    );
    // A module finds its neighbours as if it had kept its own place.
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const place = `new URL("${TO_TOP}/${posixPath(PROJECT, path).replace(/ts$/, "js")}", import.meta.url).href`;
      return { loader: "ts", contents: readFileSync(path, "utf8").replaceAll("import.meta.url", place) };
    });
  },
};

export async function buildJavaScript(folder: string, moreEntries: string[] = []): Promise<void> {
  await compileEach(folder, readFiles(PROJECT, UNBUNDLED));
  const { outputFiles } = await build({
    absWorkingDir: PROJECT,
    entryPoints: globSync([...ENTRIES, ...moreEntries], { cwd: PROJECT, absolute: true }),
    outbase: PROJECT,
    outdir: folder,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    plugins: [bundling],
    write: false,
  });
  for (const { path, text } of outputFiles) write(path, text.replaceAll(TO_TOP, posixPath(dirname(path), folder)));
  write(join(folder, "chunks/LICENSE-zod"), readFileSync(new URL("LICENSE", import.meta.resolve("zod")), "utf8"));
}
