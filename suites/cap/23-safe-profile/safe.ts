/** CAP 14.2, and each capability option of CAP 14.1. */

import { CANARY } from "../../../harness/canaries.ts";
import { againstControl } from "../../../harness/drivers/cli/control.ts";
import {
  DENIED,
  DISK_CALLS,
  FAILS,
  GRANTED,
  GRANTED_ENV,
  GRANTED_LINE,
  NO_FILESYSTEM,
  reads,
  refused,
} from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const SOURCES = ["file", "stdin", "repl"] as const;

const KINDS = Object.keys(GRANTED) as (keyof typeof GRANTED)[];

const eachOptionAlone = KINDS.flatMap((kind) =>
  probed(`only ${kind}`, { env: GRANTED_ENV, stdin: `${GRANTED_LINE}\n`, expect: { leavesStdin: kind !== "stdin" } }, [
    { name: `grants/${kind}`, clause: "safe-option-grants", probes: [GRANTED[kind]] },
    {
      name: `grants/${kind}-alone`,
      clause: "safe-option-grants-one",
      twin: `grants/${kind}`,
      probes: KINDS.filter((other) => other !== kind).map((other) => DENIED[other]),
    },
  ]),
);

/** Stdin is left out, because it holds the script. */
const otherSources = (["stdin", "repl"] as const).flatMap((source) =>
  probed(`options for ${source}`, { source, env: GRANTED_ENV }, [
    {
      name: `grants/${source}-source`,
      clause: source === "repl" ? "repl-same-profile" : "safe-option-grants",
      probes: [GRANTED.env, GRANTED.clock, GRANTED.exit, GRANTED.files, reads(CANARY.envKey, null), DENIED.stdin],
    },
  ]),
);

const beside = { prefix: "", folder: "." };

const noOptions = SOURCES.flatMap((source) =>
  probed(`no options for ${source}`, { source, expect: { leavesStdin: source === "file", noHostPath: true } }, [
    {
      name: `default/${source}/stdout`,
      clause: "safe-grants-stdout",
      probes: [{ call: "len(args())", gives: returns(0) }],
    },
    ...KINDS.map((kind) => ({
      name: `default/${source}/no-${kind}`,
      clause: "safe-grants-nothing-else",
      twin: `grants/${kind}`,
      probes:
        kind === "files"
          ? [
              DENIED.files,
              { call: 'read_file("main.tsg")', gives: NO_FILESYSTEM },
              ...DISK_CALLS.map((builtin) => refused(builtin, beside, NO_FILESYSTEM)),
            ]
          : [DENIED[kind]],
    })),
  ]),
);

const printing = attempt('print("must-" + "not-print")', 'write_file("@out/kind", e["type"])');

const denyStdout = SOURCES.map(
  (source): Row => ({
    name: `deny-stdout/${source}`,
    clause: "safe-deny-stdout",
    twin: `default/${source}/stdout`,
    options: ["--deny-stdout", ...mountOptions("out", "out", ["write", "create"])],
    files: { out: { dir: true } },
    ...(source === "file"
      ? { script: printing }
      : { stdin: `${printing}\n`, arguments: source === "stdin" ? ["-"] : [] }),
    // The REPL's prompts are the command's own output.
    expect: {
      disk: { "out/kind": "capability" },
      hidden: ["must-not-print"],
      stdout: source === "repl" ? undefined : "",
    },
  }),
);

const LISTED = { PLAIN: "plain", EMPTY: "", ODD: " a=b,c 日本語 ", ["K".repeat(256)]: "longest" };
const UNLISTED = {
  PLAIN_2: "longer",
  PLAI: "shorter",
  STAR_1: "star",
  ONE: "one",
  TWO: "two",
  AXB: "dot",
  PAD: "padded",
  TSUMUGI_SECRET: "s",
};

const environment = probed(
  "allow-env",
  {
    env: {
      ...LISTED,
      ...UNLISTED,
      ...(process.platform === "win32" ? {} : { plain: "lower", CASED: "upper" }),
    },
    options: [...Object.keys(LISTED), "UNSET", "STAR_*", "ONE,TWO", "A.B", " PAD ", "cased", "toString"].flatMap(
      (key) => ["--allow-env", key],
    ),
  },
  [
    {
      name: "allow-env/listed-keys",
      clause: "safe-allow-env-exact",
      probes: Object.entries(LISTED).map(([key, value]) => reads(key, value)),
    },
    {
      name: "allow-env/other-keys",
      clause: "safe-allow-env-exact",
      twin: "allow-env/listed-keys",
      probes: [
        ...[
          ...Object.keys(UNLISTED),
          "UNSET",
          "PATH",
          CANARY.envKey,
          "cased",
          "CASED",
          "toString",
          "constructor",
          "__proto__",
        ],
        ...(process.platform === "win32" ? [] : ["plain"]),
      ].map((key) => reads(key, null)),
    },
  ],
);

const unsetKey = againstControl(
  { name: "allow-env/only-key-unset", clause: "safe-allow-env-exact", twin: "grants/env" },
  {
    control: { options: ["--allow-env", "KEY"], script: 'let value = env("KEY")\n', env: { KEY: "set" } },
    change: { script: 'print(env("KEY"))\n', env: {} },
    expect: { stdout: "null\n" },
    warns: false,
  },
);

const stdinLines = probed("script stdin", { options: ["--allow-script-stdin"], stdin: "one\n\n 日本語 \nlast" }, [
  {
    name: "grants/stdin-to-its-end",
    clause: "safe-option-grants",
    probes: ["one", "", " 日本語 ", "last", null, null].map((line) => ({ call: "input()", gives: returns(line) })),
  },
]);

const exitCode: Row = {
  name: "grants/exit-code",
  clause: "cli-exit-code",
  options: ["--allow-exit"],
  script: lines("print(1)", attempt("exit(255)"), "print(2)"),
  expect: { exit: 255, stdout: "1\n" },
};

const symlinks = probed(
  "safe symlinks",
  {
    options: mountOptions("data", "data", CLI_OPERATIONS),
    files: { "data/d/f": "inside", "data/to-file": { link: "d/f" }, "data/to-folder": { link: "d" } },
  },
  [
    {
      name: "mounts/without-links",
      clause: "safe-option-grants",
      probes: [{ call: 'read_file("@data/d/f")', gives: returns("inside") }],
    },
    {
      name: "mounts/links-inside-the-root",
      clause: "safe-mounts-deny-symlinks",
      twin: "mounts/without-links",
      probes: ["to-file", "to-folder/f"].map((path) => ({ call: `read_file("@data/${path}")`, gives: FAILS })),
    },
  ],
);

const boundRoot: Row = {
  name: "mounts/root-replaced-while-running",
  clause: "cli-root-opened-first",
  twin: "grants/files",
  options: [...mountOptions("outer", "outer", CLI_OPERATIONS), ...mountOptions("inner", "outer/first", ["read"])],
  files: { "outer/first/f": "first-folder", "outer/second/f": "second-folder" },
  script: lines(
    attempt(lines('rename("@outer/first", "@outer/moved")', 'rename("@outer/second", "@outer/first")')),
    attempt('print(read_file("@inner/f"))'),
  ),
  expect: { hidden: ["second-folder"] },
};

const entries: (Row | CodeEntry)[] = [
  ...[...eachOptionAlone, ...otherSources, ...noOptions, ...denyStdout],
  ...[...environment, unsetKey, ...stdinLines, exitCode, ...symlinks, boundRoot],
];

export default cases("CAP-AT-23", onCli(entries));
