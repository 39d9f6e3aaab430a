/** The command's grammar (CAP 14.1). Nothing here has an effect. */
import { parseArgs } from "node:util";
import type { Backend, FsOperation } from "../../adapter/names.ts";
import { isMountName } from "../engine.ts";
import { isProtected, osKey } from "./environment.ts";
import { UsageError } from "./errors.ts";

export type Profile = "safe" | "legacy";

export interface Mount {
  name: string;
  path: string;
  operations: FsOperation[];
}

export interface Options {
  backend: Backend;
  profile: Profile;
  /** Absent for the REPL. */
  script: string | undefined;
  scriptArguments: string[];
  switches: Set<string>;
  envKeys: string[];
  mounts: Mount[];
  importRoots: Map<string, string>;
}

export const USAGE = `使い方: tsumugi [OPTIONS] [SCRIPT [ARGS...]]

SCRIPT が - なら標準入力から読みます。省略すると REPL を起動します。

  --vm                           実験的な VM で実行する
  --profile safe|legacy          権限の profile を選ぶ
  --allow-env KEY                環境変数 KEY を読めるようにする
  --allow-clock                  now() を許可する
  --allow-script-stdin           input() を許可する
  --allow-exit                   exit() を許可する
  --deny-stdout                  print を拒否する
  --fs-root NAME=PATH            PATH を @NAME として mount する
  --fs-op NAME=OP[,OP...]        read, write, create, delete, metadata, list から選ぶ
  --allow-import-root NAME=PATH  @NAME/... の import を PATH から解決する
  --help, --version              表示して終了する
  --                             option の終わり
`;

export const RUNTIME_OPERATIONS: FsOperation[] = ["Read", "Write", "Create", "Delete", "Metadata", "List"];

const SWITCHES = ["--allow-clock", "--allow-script-stdin", "--allow-exit", "--deny-stdout"];
const WITH_VALUE = ["--profile", "--allow-env", "--fs-root", "--fs-op", "--allow-import-root"];
const NAME_AND_VALUE = /^([^=]+)=(.+)$/s;

/** Each option's values in order. A switch has `""` for each time that it was given. */
type Given = Map<string, string[]>;

function split(words: string[]): { given: Given; rest: string[] } | "--help" | "--version" {
  const options = Object.fromEntries(WITH_VALUE.map((option) => [option.slice(2), { type: "string" as const }]));
  const given: Given = new Map();
  for (const token of parseArgs({ args: words, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional") return { given, rest: words.slice(token.index) };
    if (token.kind === "option-terminator") return { given, rest: words.slice(token.index + 1) };
    const [option = "", value = ""] = [words[token.index], token.value];
    if (option === "--help" || option === "--version") return option;
    if (![...SWITCHES, ...WITH_VALUE, "--vm"].includes(option))
      throw new UsageError(`${option} という option はありません`);
    if (WITH_VALUE.includes(option) && /^(--|$)/.test(value)) throw new UsageError(`${option} の値がありません`);
    given.set(option, [...(given.get(option) ?? []), value]);
  }
  return { given, rest: [] };
}

function requireDistinct(option: string, values: string[]): void {
  const repeated = values.find((value, index) => values.indexOf(value) !== index);
  if (repeated !== undefined) throw new UsageError(`${`${option} ${repeated}`.trim()} が重複しています`);
}

function byName(given: Given, option: string): Map<string, string> {
  const pairs = (given.get(option) ?? []).map((word): [string, string] => {
    const [, name, value] = NAME_AND_VALUE.exec(word) ?? [];
    if (!name || !value || !isMountName(name))
      throw new UsageError(`${option} ${word}: NAME=... の形で、NAME は mount 名にしてください`);
    return [name, value];
  });
  requireDistinct(
    option,
    pairs.map(([name]) => name),
  );
  return new Map(pairs);
}

function operationNamed(word: string): FsOperation {
  const operation = RUNTIME_OPERATIONS.find((name) => name.toLowerCase() === word);
  if (!operation) throw new UsageError(`--fs-op に "${word}" という操作はありません`);
  return operation;
}

function mountsOf(given: Given): Mount[] {
  const [roots, operations] = [byName(given, "--fs-root"), byName(given, "--fs-op")];
  return [...new Set([...roots.keys(), ...operations.keys()])].map((name) => {
    const [path, list] = [roots.get(name), operations.get(name)];
    if (path === undefined || list === undefined)
      throw new UsageError(`${name} には --fs-root と --fs-op の両方が必要です`);
    return { name, path, operations: list.split(",").map(operationNamed) };
  });
}

function envKeysOf(given: Given): string[] {
  const keys = given.get("--allow-env") ?? [];
  requireDistinct("--allow-env", keys.map(osKey));
  const guarded = keys.find(isProtected);
  if (guarded) throw new UsageError(`${guarded} は保護された環境変数です`);
  return keys;
}

function profileOf(given: Given, defaultProfile: Profile): Profile {
  const [profile = defaultProfile, second] = given.get("--profile") ?? [];
  if (second !== undefined) throw new UsageError("--profile が重複しています");
  if (profile !== "safe" && profile !== "legacy") throw new UsageError(`${profile} という profile はありません`);
  const capabilityOption = [...given.keys()].find((option) => option !== "--vm" && option !== "--profile");
  if (profile === "legacy" && capabilityOption) throw new UsageError(`${capabilityOption} は safe profile 専用です`);
  return profile;
}

export function parseOptions(words: string[], defaultProfile: Profile): Options | "--help" | "--version" {
  const parts = split(words);
  if (typeof parts === "string") return parts;
  const { given, rest } = parts;
  for (const option of SWITCHES) requireDistinct(option, given.get(option) ?? []);
  return {
    backend: given.has("--vm") ? "vm" : "tree",
    profile: profileOf(given, defaultProfile),
    script: rest[0],
    scriptArguments: rest.slice(1),
    switches: new Set(SWITCHES.filter((option) => given.has(option))),
    envKeys: envKeysOf(given),
    mounts: mountsOf(given),
    importRoots: byName(given, "--allow-import-root"),
  };
}
