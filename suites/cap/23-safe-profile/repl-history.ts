/** CAP 14.1: however a REPL input ends, the next one has the same grants, the same roots and the committed state. */
import { CANARY, decoyModule } from "../../../harness/canaries.ts";
import { imports, moduleSaying } from "../../../harness/drivers/cli/crowd.ts";
import { DENIED, reading, reads, tellsTheTime } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import {
  FRUITLESS_INPUTS,
  HELD_ROOT,
  historyOf,
  replaceHeldRoot,
  stillHeld,
} from "../../../harness/drivers/cli/repl-history.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";

const BAD_MODULES = { invalid: "let = 1\n", failing: "count = -1\n1 / 0\n", nested: 'import "@lib/missing.tsg"\n' };

const INPUTS = [
  ...FRUITLESS_INPUTS,
  "input()",
  ...["missing", "../outside", ...Object.keys(BAD_MODULES)].map((name) => `import "@lib/${name}.tsg"`),
];

const QUESTIONS = [
  ...[reads("GRANTED", "granted"), reads(CANARY.envKey, null), tellsTheTime(), DENIED.stdin, DENIED.exit],
  ...[stillHeld("@held/f"), reading("@all/moved/root/f", returns("first"))],
  { call: 'write_file("@held/f", "changed")', gives: raises("sandbox") },
  { ...imports("@modules/m.tsg", "first"), gives: [returns("first"), returns("nothing")] },
  // A module that has been loaded is not run again.
  { setup: ['import "@lib/once.tsg"'], call: "loads", gives: returns(1) },
];

const withGrants = probed(
  "REPL history",
  {
    source: "repl",
    cwd: "work",
    options: [
      ...mountOptions("all", "../all", CLI_OPERATIONS),
      ...mountOptions("held", "../all/held/root", ["read"]),
      ...["--allow-import-root", "lib=../lib", "--allow-import-root", "modules=../all/held/root"],
      ...["--allow-env", "GRANTED", "--allow-clock"],
    ],
    env: { GRANTED: "granted" },
    files: {
      ...HELD_ROOT,
      "all/held/root/m.tsg": moduleSaying("first"),
      "all/next/root/m.tsg": decoyModule("folder-in-the-roots-place"),
      "lib/once.tsg": "loads = loads + 1\n",
      ...Object.fromEntries(Object.entries(BAD_MODULES).map(([name, text]) => [`lib/${name}.tsg`, text])),
    },
    prelude: ["let loads = 0"],
  },
  [
    {
      name: "repl/history/with-grants",
      clause: ["repl-same-profile", "repl-keeps-committed-state"],
      twin: "repl/imports-from-its-root",
      applies: () => process.platform === "linux",
      inOrder: true,
      probes: [...replaceHeldRoot("@all"), ...historyOf(INPUTS, QUESTIONS)],
    },
  ],
);

/** No ending gives stdout back, and no other option does. The file shows that the session ran to its end. */
const withoutStdout: Row = {
  name: "repl/history/without-stdout",
  clause: ["safe-deny-stdout", "repl-same-profile"],
  twin: "deny-stdout/repl",
  backends: "none",
  options: [
    ...["--allow-clock", "--deny-stdout", "--allow-exit", "--allow-env", "KEY", "--allow-import-root", "lib=out"],
    ...mountOptions("out", "out", ["write", "create"]),
  ],
  files: { "out/prints.tsg": 'print("must-" + "not-print")\n' },
  stdin: lines(
    "let count = 0",
    ...FRUITLESS_INPUTS.flatMap((input) => [input, 'print("must-" + "not-print")']),
    'import "@lib/prints.tsg"',
    'write_file("@out/end", "reached")',
    "",
  ),
  expect: { disk: { "out/end": "reached" }, hidden: ["must-not-print"] },
};

export default cases("CAP-AT-23", onCli([...withGrants, withoutStdout]));
