/** CAP 14.1: what the options must accept, and each usage error. */

import { CANARY } from "../../../harness/canaries.ts";
import { ODD_PROTECTED_KEYS } from "../../../harness/catalog/characters.ts";
import { checkRun, commandEntry, inCode } from "../../../harness/drivers/cli/cases.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { type Invocation, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf } from "../../../harness/drivers/cli/judge.ts";
import { engineCommand, reencodesArguments } from "../../../harness/drivers/cli/launcher.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Expectation, Row } from "../../../harness/rows/schema.ts";

const RAN = "the-script-ran";
const ACCEPTED = "options/all-accepted";
const LONGEST_NAME = `Az09_-${"m".repeat(26)}`;
const IS_WINDOWS = process.platform === "win32";

const base = {
  backends: "none",
  testsOptions: true,
  script: `print("${RAN}")\n`,
  files: { "d/f": "", "e/f": "", "a=b, c/f": "" },
} satisfies Partial<Row>;

const FROM_STDIN = { script: undefined, stdin: `print("${RAN}")\n` };

const refusal: Expectation = { exit: "error", stdout: "", leavesStdin: true };

const CAPABILITY_OPTIONS: Record<string, string[]> = {
  "allow-env": ["--allow-env", "KEY"],
  "allow-clock": ["--allow-clock"],
  "allow-script-stdin": ["--allow-script-stdin"],
  "allow-exit": ["--allow-exit"],
  "deny-stdout": ["--deny-stdout"],
  "fs-root": mountOptions("d", "d", ["read"]),
  "allow-import-root": ["--allow-import-root", "lib=d"],
};

/** With stdout denied, a script that prints would end just as a usage error does. */
function silentIfDenied(options: string[]): Invocation {
  return options.includes("--deny-stdout") ? { script: "let ran = true\n" } : {};
}

function usageErrors(clause: string, rows: Record<string, string | string[]>, more: Partial<Row> = {}): Row[] {
  return Object.entries(rows).map(([name, words]) => {
    const options = typeof words === "string" ? words.split(" ") : words;
    const profile = options.includes("--profile") ? "unstated" : "safe";
    const row = { ...base, ...silentIfDenied(options), profile, options, ...more } as const;
    return { ...row, name: `usage/${name}`, clause, twin: ACCEPTED, expect: refusal };
  });
}

const accepted: (Row | CodeEntry)[] = [
  {
    ...base,
    name: ACCEPTED,
    clause: "cli-options-accepted",
    profile: "unstated",
    options: [
      ...["--allow-env", "KEY", "--allow-env", "OTHER", "--allow-clock", "--allow-script-stdin", "--allow-exit"],
      ...["--fs-op", "d=list,metadata,delete,create,write,read", "--fs-root", "e=e", "--fs-root", "d=d"],
      ...["--fs-op", "e=read", "--allow-import-root", "lib=d", "--allow-import-root", "other=e", "--profile", "safe"],
    ],
    expect: { stdout: `${RAN}\n` },
  },
  {
    ...base,
    name: "options/edge-values-accepted",
    clause: ["cli-mount-name", "cli-protected-key"],
    twin: ACCEPTED,
    options: [
      ...[LONGEST_NAME, "n", "N"].flatMap((name, index) =>
        mountOptions(name, ["a=b, c", "d", "e"][index] ?? "", ["read"]),
      ),
      ...["TSUMUGI", "TSUMUGIX", "MY_TSUMUGI_KEY", ...(IS_WINDOWS ? [] : ["tsumugi_key", "key", "KEY"])].flatMap(
        (key) => ["--allow-env", key],
      ),
    ],
    expect: { stdout: `${RAN}\n` },
  },
  inCode({
    ...base,
    name: "options/vm-repeated",
    clause: "cli-options-accepted",
    applies: ({ cli }) => cli?.backends.includes("vm") ?? false,
    profile: "unstated",
    // Wherever it stands, it leaves the options around it as they are.
    options: ["--allow-clock", "--vm", "--vm", "--profile", "safe", "--vm", "--allow-env", "KEY"],
    script: `let time = now()\nlet value = env("KEY")\n${base.script}`,
    expect: { stdout: `${RAN}\n` },
  }),
];

const refused: Row[] = [
  ...usageErrors("cli-repeated-option", {
    "profile-twice": "--profile safe --profile safe",
    "profile-safe-then-legacy": "--profile safe --profile legacy",
    "profile-legacy-twice": "--profile legacy --profile legacy",
    "allow-clock-twice": "--allow-clock --allow-clock",
    "allow-script-stdin-twice": "--allow-script-stdin --allow-script-stdin",
    "allow-exit-twice": "--allow-exit --allow-clock --allow-exit",
    "deny-stdout-twice": "--deny-stdout --deny-stdout",
    "key-twice": "--allow-env KEY --allow-env OTHER --allow-env KEY",
    "fs-root-twice": "--fs-root d=d --fs-root d=e --fs-op d=read",
    "fs-op-twice": "--fs-root d=d --fs-op d=read --fs-op d=write",
    "import-root-twice": "--allow-import-root lib=d --allow-import-root lib=e",
  }),
  ...usageErrors("cli-unknown-option", {
    "unknown-option": "--allow-all",
    "abbreviated-option": "--allow-clo",
    "switch-with-a-value": "--allow-clock=false",
    "unknown-profile": "--profile unsafe",
    "profile-upper-case": "--profile LEGACY",
  }),
  ...usageErrors(
    "cli-unknown-option",
    Object.fromEntries(
      ["profile", "allow-env", "fs-root", "fs-op", "allow-import-root"].map((name) => [
        `${name}-no-value`,
        `--${name}`,
      ]),
    ),
    FROM_STDIN,
  ),
  ...usageErrors("cli-no-host-function-option", { "host-function": "--allow-host-function" }),
  ...usageErrors("cli-mount-name", {
    "name-empty": mountOptions("", "d", ["read"]),
    "name-digit-first": mountOptions("1d", "d", ["read"]),
    "name-with-dot": mountOptions("d.e", "d", ["read"]),
    "name-not-ascii": mountOptions("dé", "d", ["read"]),
    // The Kelvin sign and the long s fold to ASCII letters.
    "name-folds-to-ascii": mountOptions("\u212a", "d", ["read"]),
    "import-root-name-folds-to-ascii": "--allow-import-root lib\u017f=d",
    "name-too-long": mountOptions(`${LONGEST_NAME}m`, "d", ["read"]),
    "name-ends-in-a-newline": mountOptions("d\n", "d", ["read"]),
    "fs-root-without-equals": "--fs-root d --fs-op d=read",
    "fs-op-without-equals": "--fs-root read=d --fs-op read",
    "import-root-bad-name": "--allow-import-root 1lib=d",
    "import-root-without-equals": "--allow-import-root d",
  }),
  ...usageErrors("cli-operation-names", {
    "operation-import": "--fs-root d=d --fs-op d=read,import",
    "operation-unknown": "--fs-root d=d --fs-op d=read,all",
    "operation-upper-case": "--fs-root d=d --fs-op d=READ",
    "operation-abbreviated-first": "--fs-root d=d --fs-op d=meta,read",
    "operation-empty-between": "--fs-root d=d --fs-op d=read,,write",
    "operations-empty": "--fs-root d=d --fs-op d=",
  }),
  ...usageErrors("cli-root-and-operations-pair", {
    "root-without-operations": "--fs-root d=d --fs-op d=read --fs-root e=e",
    "operations-without-root": "--fs-op d=read",
    "root-and-operations-differ": "--fs-root d=d --fs-op e=read",
    "root-and-operations-differ-in-case": "--fs-root d=d --fs-op D=read",
  }),
  ...usageErrors(
    "cli-root-opened-first",
    {
      "root-missing": mountOptions("d", "missing", ["read"]),
      "root-path-empty": mountOptions("d", "", ["read"]),
      "root-is-a-file": mountOptions("d", CANARY.file, ["read"]),
    },
    { note: "Tsumugi's own engine opens no root before the script starts. CAP 14.1 requires it." },
  ),
  ...usageErrors("cli-options-need-safe", {
    ...Object.fromEntries(
      Object.entries(CAPABILITY_OPTIONS).map(([name, words]) => [`legacy-${name}`, ["--profile", "legacy", ...words]]),
    ),
    "legacy-after-the-option": "--allow-clock --profile legacy",
  }),
  // The other two sources. Stdin holds a script that must not run.
  ...usageErrors(
    "cli-options-need-safe",
    { "legacy-option-in-the-repl": "--profile legacy --allow-env KEY" },
    FROM_STDIN,
  ),
  ...usageErrors(
    "cli-repeated-option",
    { "repeat-before-the-terminator": "--allow-exit --allow-exit -- -" },
    FROM_STDIN,
  ),
  ...usageErrors(
    "cli-protected-key",
    {
      "protected-key-set": "--allow-env TSUMUGI_SANDBOX",
      "protected-key-unset": "--allow-env KEY --allow-env TSUMUGI_ANYTHING --allow-env OTHER",
      ...Object.fromEntries(
        Object.entries(ODD_PROTECTED_KEYS).map(([name, key]) => [`protected-key-${name}`, ["--allow-env", key]]),
      ),
      ...(IS_WINDOWS
        ? { "protected-key-lower-case": "--allow-env tsumugi_sandbox", "protected-key-alias": "--allow-env tſumugı_x" }
        : {}),
    },
    { env: { TSUMUGI_SANDBOX: "d" } },
  ),
];

/** Node passes only UTF-8 to a child, so a shell adds the last word. */
const WITH_BAD_WORD = ["sh", "-c", `exec "$@" "$(printf 'a\\377')"`, "sh"];
/** Half a surrogate pair, with a sound word after it. */
const WITH_BAD_WORD_BETWEEN = ["sh", "-c", `exec "$@" "$(printf '\\355\\240\\200')" last`, "sh"];

function notUtf8(name: string, rest: Invocation, says?: string[]): CodeEntry {
  const invocation: Invocation = { ...base, wrapper: WITH_BAD_WORD, ...rest };
  const clause = says ? "cli-utf8-wording" : "cli-utf8-arguments";
  const header = { name: `usage/not-utf8-${name}`, clause, twin: says ? "usage/not-utf8-script-argument" : ACCEPTED };
  return commandEntry({ ...header, backends: "none", applies: () => !IS_WINDOWS }, invocation, async (context) =>
    reencodesArguments(await engineCommand(context.target))
      ? { status: "skipped", reason: "the launcher turns every word into UTF-8: name the engine's own program" }
      : checkRun(context, invocation, { ...refusal, says }),
  );
}

function information(option: string): CodeEntry {
  const invocation: Invocation = { ...base, profile: "unstated", options: [`--${option}`] };
  const header = { name: `options/${option}`, clause: "cli-help-and-version" };
  return commandEntry({ ...header, backends: "none" }, invocation, async (context) => {
    const run = await runCli(context, invocation);
    const silence = run.stdout.trim() === "" ? [{ check: "stdout", expected: "some text", actual: "nothing" }] : [];
    return verdictOf(run, [...judgeRun(run, { hidden: [RAN], leavesStdin: true }), ...silence]);
  });
}

const entries: (Row | CodeEntry)[] = [
  ...accepted,
  ...refused,
  notUtf8("script-argument", { wrapper: WITH_BAD_WORD_BETWEEN }),
  notUtf8("wording", {}, ["エラー: コマンドライン引数はUTF-8で指定してください"]),
  notUtf8("option-value", { script: undefined, options: ["--allow-env"] }),
  information("help"),
  information("version"),
];

export default cases("CAP-AT-23", onCli(entries));
