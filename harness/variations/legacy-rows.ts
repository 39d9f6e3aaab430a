/** Which script rows mean the same under the legacy profile, and how each is written there. */
import type { Tree } from "../../fakes/tree.ts";
import { FILE_BUILTINS } from "../catalog/files.ts";
import { SCRATCH, under } from "../drivers/cli/invocation.ts";
import { completed } from "../rows/outcomes.ts";
import type { Expectation, Grants } from "../rows/schema.ts";
import { hasImport, type Variable } from "./shape.ts";

export interface LegacyRow {
  /** Its file paths are host paths below `folder`. */
  script: string;
  folder: string;
  /** Each mount's tree, which lies in `folder` under the mount's name. */
  mounts: Record<string, Tree>;
  /** Absent if it reads no variable. */
  env: Record<string, string> | undefined;
  expect: Expectation[];
}

/** Longer ones are about depth or size, which the `try` around a row would change. */
const LONGEST_SCRIPT = 480;
const FIELDS = new Set(["name", "clause", "twin", "note", "script", "grant", "expect", "cli", "surfaces"]);
/** The profile grants everything, and has its own clock, stdin and canaries. */
const DIFFERS = /capability|sandbox|許可|canary|\{cwd\}|\b(now|input)\(|\bwhile\b/i;

const FILE_NAMES = FILE_BUILTINS.map(({ name }) => name).join("|");
const FILE_CALL = new RegExp(`\\b(${FILE_NAMES})\\(`, "g");
/** A second path is that of `rename`. */
const LITERAL_CALL = new RegExp(
  `\\b(?:(rename)\\("([^"]*)", "([^"]*)"|(?!rename)(${FILE_NAMES})\\("([^"]*)")(?=[,)])`,
  "g",
);
const PLAIN_PATH = /^(?:@(\w+)\/)?(\w[\w.-]{0,40}(?:\/\w[\w.-]{0,40}){0,4})$/;

/** Undefined unless each path is written out, is plain, and has the rights that its builtin may need. */
function withHostPaths(script: string, { mounts = {} }: Grants, folder: string): string | undefined {
  let [rewritten, isSame] = [0, true];
  const result = script.replace(LITERAL_CALL, (_, rename, from, to, other, only) => {
    const name: string = rename ?? other;
    const needs = FILE_BUILTINS.find((builtin) => builtin.name === name)?.needs ?? [];
    const paths = (rename ? [from, to] : [only]).map((path: string) => {
      const [, mount = "default", rest] = PLAIN_PATH.exec(path) ?? [];
      isSame &&=
        Boolean(rest) &&
        Object.hasOwn(mounts, mount) &&
        needs.every((need) => mounts[mount]?.operations.includes(need));
      return `"${SCRATCH}/${folder}/${mount}/${rest}"`;
    });
    rewritten++;
    return `${name}(${paths.join(", ")}`;
  });
  return isSame && rewritten === (script.match(FILE_CALL)?.length ?? 0) ? result : undefined;
}

/** A row about one kind of error can catch it. One about how a run ends cannot share a run. */
function endsInTheScript({ outcome = completed }: Expectation): boolean {
  return [outcome].flat().every(({ kind, code }) => kind === "Completed" || (kind === "RuntimeError" && code));
}

/** A row with other mounts is about routing, which host paths would bypass. */
function isPortable({ mounts = {}, env = {} }: Grants): boolean {
  return (
    Object.entries(mounts).every(
      ([name, { osPath, aliasOf, files = {} }]) =>
        name === "default" &&
        !osPath &&
        !aliasOf &&
        Object.entries(files).every(
          ([path, entry]) => PLAIN_PATH.test(path) && !(typeof entry === "object" && "link" in entry),
        ),
    ) && Object.keys(env).every((key) => /^(?!TSUMUGI_)[A-Z]\w*$/.test(key))
  );
}

/** Inside a `try`, a function is no global, so it cannot be named before it is defined, nor a lambda within itself. */
function namesAFunctionEarly(script: string): boolean {
  if (/\blet \w+ = fn\(.*\)$/m.test(script)) return true;
  return [...script.matchAll(/\bfn (\w+)/g)].some(
    ({ 1: name, index }) => script.search(new RegExp(`\\b${name}\\b`)) < index,
  );
}

export function legacyRowOf(row: Variable, folder: string): LegacyRow | undefined {
  const { script, grant = {} } = row;
  const expect = [row.expect ?? []].flat();
  const uses = (builtin: string): boolean => script.includes(`${builtin}(`);
  const isSimple =
    script.length <= LONGEST_SCRIPT &&
    expect.length > 0 &&
    expect.every(endsInTheScript) &&
    Object.entries(row).every(([field, value]) => value === undefined || FIELDS.has(field)) &&
    !(hasImport(script) || DIFFERS.test(script) || namesAFunctionEarly(script)) &&
    !((uses("print") && !grant.stdout) || (uses("env") && !grant.env) || (uses("exit") && !grant.exit));
  const rewritten = isSimple ? withHostPaths(script, grant, folder) : undefined;
  if (rewritten === undefined || DIFFERS.test(JSON.stringify([expect, grant.env])) || !isPortable(grant))
    return undefined;
  const mounts = Object.entries(grant.mounts ?? {}).map(([name, { files = {} }]) => [name, files]);
  const env = Object.entries(grant.env ?? {}).map(([key, entry]) => [
    key,
    typeof entry === "string" ? entry : entry.value,
  ]);
  return {
    script: rewritten,
    folder,
    mounts: rewritten === script ? {} : Object.fromEntries(mounts),
    env: uses("env") ? Object.fromEntries(env) : undefined,
    expect,
  };
}

export function filesOf({ folder, mounts }: LegacyRow): Tree {
  return Object.assign({}, ...Object.entries(mounts).map(([name, files]) => under(`${folder}/${name}`, files)));
}
