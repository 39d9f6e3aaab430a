/** Text passes unchanged through each of the command's own adapters, and much use does not wear them out. */
import { reading } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { pipedStdin, SPLIT_BY_ANY_PIPE } from "../../../harness/drivers/cli/pipes.ts";
import { type Probe, type ProbeCase, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, block } from "../../../harness/rows/script.ts";

const ON_LINUX = { backends: "none", applies: () => process.platform === "linux" } as const;
const MOUNT = mountOptions("d", "d", CLI_OPERATIONS);

/** Wherever it starts, one of any two cuts that lie a power of two apart splits a character. */
const LONG = "語".repeat(44_000);
/** What trimming, unquoting, expanding, normalising or a lossy decoder would change. */
const ODD = [
  "plain",
  "\t padded \t",
  '"quoted"',
  "a=b,c\\n",
  "~/$HOME",
  "e\u0301\u212a",
  "\ufffd",
  "a\u2028b\u0085c",
  "a\rb",
  "0",
];

/** A file shows the value exactly, which a printed line might not. */
function saves(value: string, name: string, text: string): Probe {
  return { call: `write_file("@d/${name}", ${value})`, gives: returns(true), leaves: { [`d/${name}`]: text } };
}

const LINES = [...ODD, SPLIT_BY_ANY_PIPE, "after the long line", "last, with no newline"];
const VALUES = [...ODD, "two\nlines\n", LONG.slice(0, 12_000)];
const CONTENTS = [...VALUES, "a\r\nb\r\n", "a\0b", LONG];
const keyOf = (index: number): string => `VALUE_${index}`;

const DESCRIPTORS = 256;
/** Each gets as far as an open folder or file. Some then fail. */
const USES = ['read_file("@d/s/not-utf8")', 'read_file("@d/s/missing")', 'list_dir("@d/s")'];

const CHANNELS: Record<string, Omit<ProbeCase, "name">> = {
  stdin: {
    clause: "safe-option-grants",
    twin: "grants/stdin",
    inOrder: true,
    probes: [
      ...LINES.map((text, index) => saves("input()", `line-${index}`, text)),
      { call: "input()", gives: returns(null) },
    ],
  },
  environment: {
    clause: "safe-allow-env-exact",
    twin: "grants/env",
    probes: VALUES.map((text, index) => saves(`env("${keyOf(index)}")`, `variable-${index}`, text)),
  },
  arguments: {
    clause: "cli-script-arguments",
    twin: "arguments/file",
    probes: VALUES.map((text, index) => saves(`args()[${index}]`, `argument-${index}`, text)),
  },
  files: {
    clause: "safe-option-grants",
    twin: "grants/files",
    probes: CONTENTS.map((text, index) => ({
      ...saves(`read_file("@d/file-${index}")`, `copy-${index}`, text),
      files: { [`d/file-${index}`]: text },
    })),
  },
  modules: {
    clause: "safe-import-root",
    twin: "import-root/resolves",
    // The names of these modules differ only in case or in normal form.
    probes: ["é", "É", "e\u0301"].map((name, index) => {
      const text = index === 0 ? LONG : name;
      return {
        ...saves(`of_module_${index}`, `module-${index}`, text),
        setup: [`import "@lib/${name}.tsg"`],
        files: { [`lib/${name}.tsg`]: `let of_module_${index} = "${text}"` },
      };
    }),
  },
  "modules-that-end-with-a-chunk": {
    clause: "safe-import-root",
    twin: "import-root/resolves",
    // The first is empty, and the other fills the largest chunk that an engine may ask for.
    probes: [
      {
        setup: ['import "@lib/empty.tsg"', 'import "@lib/full.tsg"'],
        call: "of_full_module",
        gives: returns(7),
        files: { "lib/empty.tsg": "", "lib/full.tsg": "\nlet of_full_module = 7".padStart(65_536, "#") },
      },
    ],
  },
  "more-uses-than-descriptors": {
    clause: "safe-option-grants",
    twin: "grants/files",
    probes: [
      {
        ...reading("@d/s/f", returns("still there")),
        setup: [
          block(`for turn in range(0, ${DESCRIPTORS})`, ...USES.map((use) => attempt(use, "let refused = true"))),
        ],
        files: { "d/s/f": "still there", "d/s/not-utf8": { hex: "ff" } },
      },
    ],
  },
};

const fromAFile = probed(
  "channels",
  {
    wrapper: pipedStdin(`ulimit -n ${DESCRIPTORS}`),
    options: [
      ...MOUNT,
      "--allow-import-root",
      "lib=lib",
      "--allow-script-stdin",
      ...VALUES.flatMap((_, index) => ["--allow-env", keyOf(index)]),
    ],
    env: Object.fromEntries(VALUES.map((text, index) => [keyOf(index), text])),
    arguments: VALUES,
    stdin: LINES.join("\n"),
    files: { d: { dir: true }, lib: { dir: true } },
  },
  Object.entries(CHANNELS).map(([name, rest]) => ({ ...ON_LINUX, name: `channels/${name}`, ...rest })),
);

const fromStdin = probed(
  "long source",
  { source: "stdin", wrapper: pipedStdin(), options: MOUNT, files: { d: { dir: true } } },
  [
    {
      name: "channels/stdin-source",
      clause: "cli-stdin-source",
      twin: "grants/stdin-source",
      backends: "none",
      probes: [{ ...saves("text", "text", SPLIT_BY_ANY_PIPE), setup: [`let text = "${SPLIT_BY_ANY_PIPE}"`] }],
    },
  ],
);

export default cases("CAP-AT-23", onCli([...fromAFile, ...fromStdin]));
