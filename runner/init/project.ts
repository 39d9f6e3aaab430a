/** Fits what `init` writes to the project around it, so that CI can install capconf from a fresh clone. */
import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { CannotRun } from "../../harness/errors.ts";
import { readJson } from "../input/documents.ts";

const PNPM_LOCK = "pnpm-lock.yaml";
/** The usual .gitignore of a Node project has `*.tgz`, which would keep the package out of the repository. */
const IGNORE_RULES = ["node_modules/", "capconf-out/", "!capconf-*.tgz"];

function textOf(file: string): Promise<string> {
  return readFile(file, "utf8").catch(() => "");
}

/** The starters' workflows install with npm. In a project of pnpm's, this gives that step for pnpm. */
export async function forPackageManager(text: string, folder: string): Promise<string> {
  if (!existsSync(join(folder, PNPM_LOCK))) return text;
  const [, major = "latest"] = /\bpnpm@(\d+)\./.exec(await textOf(join(folder, "node_modules/.modules.yaml"))) ?? [];
  return text.replace(/^( *- run: )npm ci$/m, `$1npm install --global pnpm@${major}\n$1pnpm install --frozen-lockfile`);
}

/** Adds the rules that .gitignore lacks, and returns a line that says so. */
export async function extendGitignore(folder: string): Promise<string[]> {
  const file = join(folder, ".gitignore");
  const text = await textOf(file);
  const bare = (rule: string): string => rule.trim().replace(/^\/|\/$/g, "");
  const present = new Set(text.split("\n").map(bare));
  const missing = IGNORE_RULES.filter((rule) => !present.has(bare(rule)));
  if (missing.length === 0) return [];
  const added = `${text === "" || text.endsWith("\n") ? "" : "\n"}${missing.join("\n")}\n`;
  await appendFile(file, added).catch((error: Error) => {
    throw new CannotRun(`cannot write ${file}: ${error.message}`);
  });
  return [`added  ${missing.join(" ")} to ${file}`];
}

type Manifest = Partial<Record<"dependencies" | "devDependencies", { capconf?: unknown }>> | null;

function installObstacle(folder: string): string | undefined {
  const file = join(folder, "package.json");
  const manifest = existsSync(file) ? (readJson(file) as Manifest) : null;
  const source = manifest?.devDependencies?.capconf ?? manifest?.dependencies?.capconf;
  if (typeof source !== "string") return `${file} does not list it`;
  const [, path] = /^(?:file|link):(.*)/.exec(source) ?? [];
  const fromProject = relative(folder, resolve(folder, path ?? ""));
  if (path && (isAbsolute(path) || fromProject.split(sep)[0] === ".."))
    return `${file} takes it from outside the project`;
  const isLocked = ["package-lock.json", "npm-shrinkwrap.json", PNPM_LOCK].some((name) =>
    existsSync(join(folder, name)),
  );
  return isLocked ? undefined : "there is no lock file of npm or pnpm";
}

/** What to tell a user whose workflow could not install capconf. */
export function installAdvice(folder: string): string[] {
  const obstacle = installObstacle(folder);
  if (!obstacle) return [];
  return ["", `The workflow cannot install capconf yet: ${obstacle}. See docs/install.md in the capconf package.`];
}
