/** `capconf init`: writes a starter adapter, its target file, and a CI workflow with an empty baseline. */
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { join as shellJoin } from "shlex";
import { CannotRun } from "../../harness/errors.ts";
import { GENERATED } from "./generated.ts";

export interface InitOptions {
  /** `typescript` (or `ts`), which is the default, or `rust`. */
  lang?: string;
}

const TARGET_FILE = "capconf.yaml";
const TYPESCRIPT = { template: "typescript", adapter: "conformance/adapter.ts" };
const LANGUAGES = new Map([
  ["typescript", TYPESCRIPT],
  ["ts", TYPESCRIPT],
  ["rust", { template: "rust", adapter: "conformance/src/adapter.rs" }],
]);

/** The starter's files, by their paths within it. */
async function starterFiles(template: string): Promise<[path: string, text: string][]> {
  const root = fileURLToPath(new URL(`../../templates/${template}`, import.meta.url));
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Promise.all(
    files.sort().map(async (file) => [
      // npm leaves a file named .gitignore out of a package.
      relative(root, file).replace(/gitignore$/, ".gitignore"),
      (await readFile(file, "utf8")).replace(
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

/** Writes each file of the starter that does not exist yet, and returns what to tell the user. */
export async function init(folder: string, { lang = "typescript" }: InitOptions = {}): Promise<string> {
  const language = LANGUAGES.get(lang);
  if (!language) throw new CannotRun(`there is no starter for ${JSON.stringify(lang)}: choose typescript or rust`);
  const lines: string[] = [];
  const advice: string[] = [];
  for (const [path, text] of await starterFiles(language.template)) {
    const file = join(folder, path);
    const wrote = await writeNew(file, text);
    lines.push(wrote ? `wrote  ${file}` : `kept   ${file} (it was already there)`);
    if (!wrote && path === TARGET_FILE && (await readFile(file, "utf8").catch(() => "")) !== text) {
      advice.push("", `For this starter to run, ${file} must say:`, text.trimEnd().replace(/^(?=.)/gm, "  "));
    }
  }
  const isNew = lines.some((line) => line.startsWith("wrote"));
  const run = shellJoin(["npx", "capconf", "--engine", join(folder, TARGET_FILE), "--bail"]);
  const next = `Its failure names the next method to write in ${join(folder, language.adapter)}.`;
  return [...lines, ...(isNew ? advice : []), "", `Now run: ${run}`, next].join("\n");
}
