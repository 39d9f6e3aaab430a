/** CAP 14.1 as a model: the words before SCRIPT alone decide the grants, and every word after it is an argument. */
import { CANARY } from "../../../harness/canaries.ts";
import { DENIED, GRANTED, GRANTED_ENV, GRANTED_LINE, reads } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { type Batch, type Probe, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";

type Kind = keyof typeof GRANTED;

interface Line {
  /** Over all lines, each two kinds come together, and each without the other. */
  grants: Kind[];
  /** The words between the capability options and SCRIPT. */
  before: string[];
  script: string;
  /** The first and the last argument. */
  edge: string;
  profile?: Batch["profile"];
}

const LINES: Record<string, Line> = {
  "after-the-terminator": { grants: ["clock", "exit"], before: ["--"], script: "s.tsg", edge: "--" },
  "script-is-the-terminator": { grants: ["stdin", "exit", "env"], before: ["--"], script: "--", edge: "" },
  "script-is-a-switch": { grants: ["files", "stdin"], before: ["--"], script: "--allow-clock", edge: "--help" },
  "script-is-a-file-named-dash": { grants: ["env", "clock", "stdin"], before: [], script: "./-", edge: "-" },
  "script-repeats-a-value": {
    grants: ["exit", "files", "clock", "env"],
    before: ["--profile", "safe"],
    script: "safe",
    edge: "safe",
    profile: "unstated",
  },
  "stdin-after-the-terminator": { grants: ["files"], before: ["--"], script: "-", edge: "--" },
  "under-legacy": { grants: [], before: [], script: "@a=b, c", edge: "--version", profile: "legacy" },
};

/** Taken as options, these would grant everything, or be a usage error of each kind. */
const OPTION_LIKE = [
  ...["--allow-clock", "--allow-exit", "--allow-script-stdin", "--allow-env", CANARY.envKey],
  ...mountOptions("default", ".", CLI_OPERATIONS),
  ...["--", "--", "--deny-stdout", "--deny-stdout", "--profile", "safe", "--profile=legacy", "--vm", "--", "-"],
  ...["--allow-env", "TSUMUGI_SANDBOX", "--fs-root", "1=missing", "--allow-import-root", "-h", "-V", "-abc", "---"],
  ...["other.tsg", `@${CANARY.file}`, "007", "1e3", "true", "null", "--fs-op"],
];

function grantProbes({ grants, profile }: Line): Probe[] {
  if (profile === "legacy") return [GRANTED.clock, GRANTED.exit].map(({ call, gives }) => ({ call, gives }));
  const each = (Object.keys(GRANTED) as Kind[]).map((kind) => (grants.includes(kind) ? GRANTED[kind] : DENIED[kind]));
  // The line has the options already, in its own order.
  const probes = each.map((probe): Probe => ({ ...probe, options: [] }));
  return grants.includes("env") ? [...probes, reads(CANARY.envKey, null)] : probes;
}

const accepted = Object.entries(LINES).flatMap(([name, line]) => {
  const { grants, before, script, edge, profile } = line;
  const words = [edge, ...OPTION_LIKE, script, edge];
  const batch: Batch = {
    profile,
    options: [...grants.flatMap((kind) => GRANTED[kind].options?.flat() ?? []), ...before],
    arguments: words,
    env: GRANTED_ENV,
    files: GRANTED.files.files,
    ...(script === "-" ? { source: "stdin" } : { source: { named: script }, stdin: `${GRANTED_LINE}\n` }),
  };
  const common = { backends: "none", twin: "arguments/file" } as const;
  return probed(`words ${name}`, batch, [
    {
      ...common,
      name: `words/${name}/arguments`,
      clause: before.includes("--") ? ["cli-script-arguments", "cli-option-terminator"] : "cli-script-arguments",
      probes: [
        { call: "len(args())", gives: returns(words.length) },
        ...words.map((word, index) => ({ call: `args()[${index}]`, gives: returns(word) })),
      ],
    },
    {
      ...common,
      name: `words/${name}/grants`,
      clause: profile === "legacy" ? "cli-script-arguments" : "safe-option-grants-one",
      probes: grantProbes(line),
    },
  ]);
});

/** An empty word is a SCRIPT that cannot be read. It starts no REPL, and the next word does not take its place. */
const emptyScript: Row = {
  name: "words/script-is-empty",
  clause: "cli-failure-exit-code",
  twin: "arguments/file",
  backends: "none",
  profile: "unstated",
  files: { "s.tsg": "print(1)\n" },
  arguments: ["", "s.tsg"],
  expect: { exit: "error", stdout: "", leavesStdin: true },
};

export default cases("CAP-AT-23", onCli([...accepted, emptyScript]));
