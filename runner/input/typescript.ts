/** Imports a user's module as tsx would in the module's own project, whichever folder the kit was started in. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { nearest } from "../../harness/nearest.ts";

const TYPESCRIPT = /\.([cm]?ts|[jt]sx)$/;
const IMPORTS_TYPESCRIPT = /\b(from|import|require)\s*\(?\s*["'][^"'\n]+\.([cm]?ts|tsx)["']/;
/** The settings that change what code does. A file that extends another may inherit them. */
const CHANGES_MEANING = /"(paths|baseUrl|experimentalDecorators|useDefineForClassFields|jsx\w*|extends)"/;
const CHOSEN_BY_USER = process.env.TSX_TSCONFIG_PATH;

/** The hooks that serve the whole process. Where the kit itself is TypeScript, its workers start with them. */
let hooks: { settings: string | undefined; ready?: Promise<unknown> } | undefined = import.meta.url.endsWith(".ts")
  ? { settings: settingsFor(process.cwd()) }
  : undefined;

function settingsFor(folder: string): string | undefined {
  return CHOSEN_BY_USER ?? nearest(folder, "tsconfig.json") ?? nearest(process.cwd(), "tsconfig.json");
}

/** tsx's hooks for CommonJS take their settings only from the environment. */
function withSettings<T>(settings: string | undefined, register: () => T): T {
  if (CHOSEN_BY_USER || !settings) return register();
  process.env.TSX_TSCONFIG_PATH = settings;
  try {
    return register();
  } finally {
    delete process.env.TSX_TSCONFIG_PATH;
  }
}

function needsTsx(file: string): boolean {
  return TYPESCRIPT.test(file) || IMPORTS_TYPESCRIPT.test(readFileSync(file, "utf8"));
}

export async function importModule(file: string): Promise<{ default?: { default?: unknown } }> {
  const url = pathToFileURL(file).href;
  if (!needsTsx(file)) return import(url);
  const settings = settingsFor(dirname(file));
  const api = (): Promise<[typeof import("tsx/esm/api"), typeof import("tsx/cjs/api")]> =>
    Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  hooks ??= {
    settings,
    ready: api().then(([esm, cjs]) =>
      withSettings(settings, () => [esm.register({ tsconfig: settings }), cjs.register()]),
    ),
  };
  await hooks.ready;
  // Two projects may give one alias to different files, as two versions of an engine do.
  if (settings && settings !== hooks.settings && CHANGES_MEANING.test(readFileSync(settings, "utf8"))) {
    const [esm] = await api();
    return withSettings(settings, () => esm.tsImport(url, { parentURL: url, tsconfig: settings }));
  }
  // Imported, it would get a `require` that cannot load an ES module on Node 20.
  return file.endsWith(".cts") ? { default: createRequire(url)(file) } : import(url);
}

/** What may be in the way of a module that did not load, if tsx had a hand in it. */
export function loadingAdvice(file: string, error: unknown): string {
  if (!needsTsx(file)) return "";
  if (file.includes("?")) return ". tsx cannot load CommonJS from a path that holds `?`";
  if (/Top-level await/.test(String(error))) return ". Name it .mts to make it an ES module";
  const settings = settingsFor(dirname(file));
  if (!settings) return "";
  const lacking = /"emitDecoratorMetadata"\s*:\s*true/.test(readFileSync(settings, "utf8"))
    ? "tsx has no emitDecoratorMetadata"
    : `tsx compiled it with ${settings}, and TSX_TSCONFIG_PATH names another`;
  return `. ${lacking}. If it needs your own compiler, give the target a \`build\` and name the JavaScript`;
}
