/** The kit in a few large files, because opening its modules one by one would be most of a short run. */
import { readFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { build, type OutputOptions, type Plugin } from "rolldown";
import { globSync } from "tinyglobby";
import manifest from "../package.json" with { type: "json" };
import { pageScript } from "../reports/html/script.ts";
import { CASE_FILES, FOLDERS } from "../suites/folders.ts";

export const COMMAND = "capconf.cjs";

/** What a worker loads, and what a user's modules may share with it. */
const WORKER_SIDE = [
  "runner/{child/main,library/!(run)}.ts",
  "{adapter/wire,fakes,vectors,harness/rows,impl/adapter}/index.ts",
  // It must share its modules with the other adapter, one of which holds the revision.
  "impl/adapter/later.ts",
];
/**
 * What is installed with the package is not bundled, and the rest is. The exception is zod: the declarations and the
 * reference need it installed, and loading it from there would slow every run.
 */
const INSTALLED = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => name !== "zod",
);
const TO_TOP = "__PATH_TO_THE_TOP__";

function within(project: string, file: string): string {
  return relative(project, file).replaceAll("\\", "/");
}

/** A module finds its neighbours as if it had kept its own place. */
function keepingPlaces(project: string): Plugin {
  return {
    name: "keep-places",
    transform: {
      filter: { id: /\.ts$/, code: "import.meta.url" },
      handler(code, id) {
        const place = `${TO_TOP}/${within(project, id).replace(/ts$/, "js")}`;
        return code.replaceAll("import.meta.url", `new URL("${place}", import.meta.url + "").href`);
      },
    },
    renderChunk: (code, { fileName }) => code.replaceAll(TO_TOP, posix.relative(posix.dirname(fileName), ".") || "."),
  };
}

const FOLDER_MODULE = "\0folder:";

/** A bundle has no folders to look through, so each becomes a module that imports its case files. */
function listingSuites(project: string): Plugin {
  const suites = join(project, "suites");
  const loaders = FOLDERS.map((folder) => `"${folder}": () => import(${JSON.stringify(FOLDER_MODULE + folder)})`);
  return {
    name: "list-suites",
    resolveId: { filter: { id: /^\0folder:/ }, handler: (id) => id },
    load: {
      filter: { id: /^\0folder:|suites[\\/]folders\.ts$/ },
      handler(id) {
        const files = CASE_FILES[id.slice(FOLDER_MODULE.length)];
        if (!files) {
          return `const loaders = { ${loaders} };
            export const FOLDERS = Object.keys(loaders);
            export const loadFolder = async (folder) => (await loaders[folder]()).default;`;
        }
        const imports = files.map((file, index) => `import * as f${index} from ${JSON.stringify(join(suites, file))};`);
        return `${imports.join("")} export default [${files.map((_, index) => `f${index}`)}];`;
      },
    },
  };
}

/** Writing a report then needs no bundler. */
const PREBUILT_PAGE: Plugin = {
  name: "prebuilt-page",
  load: {
    filter: { id: /reports[\\/]html[\\/]script\.ts$/ },
    handler: async () => `export const pageScript = async () => ${JSON.stringify(await pageScript())};`,
  },
};

/** The licence of each package that has code in a bundle. */
function withLicences(fileName: string): Plugin {
  return {
    name: "licences",
    generateBundle(_, files) {
      const modules = Object.values(files).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const folders = modules.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []);
      const licences = [...new Set(folders)].sort().map((cwd) => {
        const { name, version, license } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
        const texts = globSync("licen[cs]e*", { cwd, absolute: true, caseSensitiveMatch: false });
        return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(file, "utf8"))].join("\n\n");
      });
      this.emitFile({ type: "asset", fileName, source: licences.join("\n\n---\n\n") });
    },
  };
}

/** Each side is bundled alone, so that neither loads a chunk for the little that it shares with the other. */
export async function bundle(project: string, dir: string, moreRunnerEntries: string[]): Promise<void> {
  const write = (side: string, patterns: string[], output: OutputOptions = {}): Promise<unknown> =>
    build({
      input: Object.fromEntries(globSync(patterns, { cwd: project }).map((file) => [file.replace(/\.ts$/, ""), file])),
      cwd: project,
      platform: "node",
      external: (id) => INSTALLED.some((name) => id === name || id.startsWith(`${name}/`)),
      preserveEntrySignatures: "strict",
      checks: { ineffectiveDynamicImport: false },
      transform: { target: "node20.19" },
      plugins: [PREBUILT_PAGE, listingSuites(project), keepingPlaces(project), withLicences(`chunks/${side}/LICENSES`)],
      output: { dir, comments: false, chunkFileNames: `chunks/${side}/[name]-[hash].js`, ...output },
    });
  await Promise.all([
    // The command loads no module of a user's, so it can do without the slower start of ES modules.
    write("command", ["runner/index.ts"], {
      format: "cjs",
      strict: true,
      banner: ({ isEntry }) => (isEntry ? "#!/usr/bin/env node" : ""),
      entryFileNames: COMMAND,
      chunkFileNames: "chunks/command/[name]-[hash].cjs",
    }),
    write("runner", ["runner/library/run.ts", ...moreRunnerEntries]),
    write("worker", WORKER_SIDE, {
      codeSplitting: { groups: [{ name: "case-runner", test: /runner[\\/]child[\\/]case-runner/ }] },
    }),
  ]);
}
