/** `capconf init`: writes a starter adapter or the draft of an MCP server's profile, its target file, and a CI workflow with an empty baseline. */
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { CannotRun } from "../../harness/errors.ts";
import { shellLine } from "../../harness/process/words.ts";
import { GENERATED } from "./generated.ts";
import { extendGitignore, forPackageManager, installAdvice } from "./project.ts";

export interface InitOptions {
  /** `typescript` (or `ts`), which is the default, or `rust`. */
  lang?: string;
  /** A command that starts an MCP server, to draft a target file for. */
  mcp?: string;
}

const TARGET_FILE = "capconf.yaml";
const TYPESCRIPT = { template: "typescript", adapter: "conformance/adapter.ts" };
const LANGUAGES = new Map([
  ["typescript", TYPESCRIPT],
  ["ts", TYPESCRIPT],
  ["rust", { template: "rust", adapter: "conformance/src/adapter.rs" }],
]);

/** The starter's files, by their paths within it. */
async function starterFiles(template: string, folder: string): Promise<[path: string, text: string][]> {
  const root = fileURLToPath(new URL(`../../templates/${template}`, import.meta.url));
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Promise.all(
    files.sort().map(async (file) => [
      // npm leaves a file named .gitignore out of a package.
      relative(root, file).replace(/gitignore$/, ".gitignore"),
      (await forPackageManager(await readFile(file, "utf8"), folder)).replace(
        /(?:\S.*)?\/\/ capconf:([\w-]+)/g,
        (line, name) => GENERATED[name]?.() ?? line,
      ),
    ]),
  );
}

/** Returns false if something is already there. */
async function writeNew(file: string, text: string): Promise<boolean> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag: "wx" });
    return true;
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") return false;
    throw new CannotRun(`cannot write ${file}: ${message}`);
  }
}

async function report(file: string, text: string): Promise<string> {
  return (await writeNew(file, text)) ? `wrote  ${file}` : `kept   ${file} (it was already there)`;
}

async function initForServer(folder: string, command: string): Promise<string> {
  const file = join(folder, TARGET_FILE);
  const existing = await readFile(file, "utf8").catch(() => undefined);
  const { text, advice } = await (await import("./mcp.ts")).draftTarget(command, existing, file);
  const grows = existing !== undefined && text !== existing;
  if (grows) await (await import("write-file-atomic")).default(file, text);
  const lines = [grows ? `added the tools to ${file}` : await report(file, text)];
  for (const [path, content] of await starterFiles("mcp", folder))
    lines.push(await report(join(folder, path), content));
  lines.push(...(await extendGitignore(folder)), ...installAdvice(folder));
  return [...lines, "", ...advice, `Then run: ${shellLine(["npx", "capconf", "--engine", file])}`].join("\n");
}

/** Writes each file of the starter that does not exist yet, and returns what to tell the user. */
export async function init(folder: string, { mcp, ...options }: InitOptions = {}): Promise<string> {
  if (mcp !== undefined && options.lang) throw new CannotRun("--lang is for an adapter, and an MCP server needs none");
  if (mcp !== undefined) return initForServer(folder, mcp);
  const { lang = "typescript" } = options;
  const language = LANGUAGES.get(lang);
  if (!language) throw new CannotRun(`there is no starter for ${JSON.stringify(lang)}: choose typescript or rust`);
  const lines: string[] = [];
  const advice: string[] = [];
  for (const [path, text] of await starterFiles(language.template, folder)) {
    const file = join(folder, path);
    lines.push(await report(file, text));
    if (path === TARGET_FILE && (await readFile(file, "utf8").catch(() => "")) !== text) {
      advice.push("", `For this starter to run, ${file} must say:`, text.trimEnd().replace(/^(?=.)/gm, "  "));
    }
  }
  lines.push(...(await extendGitignore(folder)), ...installAdvice(folder));
  const isNew = lines.some((line) => line.startsWith("wrote"));
  const run = shellLine(["npx", "capconf", "--engine", join(folder, TARGET_FILE), "--bail"]);
  const next = `Its failure names the next method to write in ${join(folder, language.adapter)}.`;
  return [...lines, ...(isNew ? advice : []), "", `Now run: ${run}`, next].join("\n");
}
