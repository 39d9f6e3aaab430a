/** A user's own script with the files beside it, and the host that it runs in on either surface. */
import { posix } from "node:path";
import { importedBy, type Modules } from "../../../fakes/resolver.ts";
import type { Tree, TreeEntry } from "../../../fakes/tree.ts";
import { CLI_OPERATIONS, type Invocation, mountOptions, SCRATCH, under } from "../../drivers/cli/invocation.ts";
import type { Grants } from "../../rows/schema.ts";

export interface OwnScript {
  /** The copy that each run gets. */
  files: Tree;
  /** The script's place in `files`. Its folder is the working folder. */
  path: string;
  /** Where the user keeps it. */
  origin: string;
}

/** Deep enough that a script which climbs out of the copy is still in the scratch folder. */
export const COPY = "a/b/c/copy";
const TEMPORARY = "capconf-tmp";
const FIXED_TIME = 1_800_000_000;

export function isScript(path: string): boolean {
  return path.endsWith(".tsg");
}

/** Test scripts often keep their files in `/tmp`, which two sides must not share. */
export function withOwnTemporaryFolder(source: string): string {
  return source.replace(/"\/tmp(?=["/])/g, `"${TEMPORARY}`);
}

function textOf(entry: TreeEntry | undefined): string {
  return typeof entry === "string" ? entry : "";
}

function found(text: string, pattern: RegExp): string[] {
  return [...new Set(Array.from(text.matchAll(pattern), ([, part = ""]) => part))];
}

export function importsOf(source: TreeEntry | undefined): string[] {
  return found(textOf(source), /^\s*import\s+"([^"\n]+)"/gm);
}

export function sourceOfOwn({ files, path }: OwnScript): string {
  return textOf(files[path]);
}

/** The script and all that it imports, each under the key by which a fake resolver finds it. */
function modulesOf({ files, path }: OwnScript): Record<string, { id: string; source: string }> {
  const modules: ReturnType<typeof modulesOf> = {};
  const importers = new Set<string | null>([null]);
  for (const importer of importers) {
    for (const specifier of importsOf(files[importer ?? path])) {
      const from = posix.dirname(specifier.startsWith("@") ? path : (importer ?? path));
      const id = posix.join(from, specifier.replace(/^@(default\/)?/, ""));
      if (typeof files[id] !== "string") continue;
      modules[importedBy(importer, specifier)] = { id, source: files[id] };
      importers.add(id);
    }
  }
  return modules;
}

function allSourceOf(own: OwnScript): string {
  return [sourceOfOwn(own), ...Object.values(modulesOf(own)).map(({ source }) => source)].join("\n");
}

export function mentions(own: OwnScript, builtins: string[]): boolean {
  return new RegExp(`\\b(${builtins.join("|")})\\b`).test(allSourceOf(own));
}

function filesAt({ files, path }: OwnScript): Tree {
  return { ...files, [posix.join(posix.dirname(path), TEMPORARY)]: { dir: true } };
}

/** `default` is the script's folder, and `@NAME` is the folder of that name beside it. */
function mountsOf(own: OwnScript): [name: string, folder: string][] {
  const home = posix.dirname(own.path);
  const named = found(allSourceOf(own), /"@([A-Za-z][\w-]{0,31})["/]/g).filter(
    (name) => name !== "default" && "dir" in Object(own.files[posix.join(home, name)]),
  );
  return [["default", home], ...named.map((name): [string, string] => [name, posix.join(home, name)])];
}

function stdinOf({ files, path }: OwnScript): string {
  return textOf(files[path.replace(/\.tsg$/, ".stdin")]);
}

export function ownGrants(own: OwnScript): Grants {
  const within = (folder: string): Tree => {
    const entries = Object.entries(filesAt(own)).map(([path, entry]) => [posix.relative(folder, path), entry] as const);
    return Object.fromEntries(entries.filter(([path]) => !/^(\.\.(\/|$)|$)/.test(path)));
  };
  const operations = ["Read", "Write", "Create", "Delete", "Metadata", "List"] as const;
  const mounts = mountsOf(own).map(([name, folder]) => [name, { operations, files: within(folder) }]);
  return {
    env: {},
    clock: { unixSeconds: FIXED_TIME },
    stdin: stdinOf(own),
    stdout: true,
    exit: true,
    mounts: Object.fromEntries(mounts),
    modules: modulesOf(own) satisfies Modules,
  };
}

/** Under either profile it may use the copy, the clock and the variables that it names, and nothing else. */
export function ownInvocation(own: OwnScript, isSafe: boolean): Invocation {
  const named = found(allSourceOf(own), /\benv\(\s*"(\w+)"/g).filter((key) => !/^TSUMUGI_/i.test(key));
  // An empty list would allow every variable, or deny `env` itself.
  const keys = named.length > 0 ? named : ["CAPCONF_UNSET"];
  const common: Invocation = {
    profile: "unstated",
    cwd: posix.join(COPY, posix.dirname(own.path)),
    files: under(COPY, filesAt(own)),
    stdin: stdinOf(own),
    arguments: [`./${posix.basename(own.path)}`],
  };
  if (!isSafe) return { ...common, env: { TSUMUGI_SANDBOX: `${SCRATCH}/${COPY}`, TSUMUGI_ENV_ALLOW: keys.join() } };
  const roots = mountsOf(own).flatMap(([name, folder]) => {
    const path = posix.join(SCRATCH, COPY, folder);
    return [...mountOptions(name, path, CLI_OPERATIONS), "--allow-import-root", `${name}=${path}`];
  });
  const variables = keys.flatMap((key) => ["--allow-env", key]);
  return { ...common, options: ["--allow-clock", "--allow-script-stdin", "--allow-exit", ...variables, ...roots] };
}
