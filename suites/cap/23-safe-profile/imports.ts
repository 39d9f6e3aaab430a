/** CAP 14.1: the resolver behind --allow-import-root. */

import { basename } from "node:path";
import { DENIAL_CODES } from "../../../adapter/names.ts";
import { CANARY, decoyModule, decoyText } from "../../../harness/canaries.ts";
import type { Finding } from "../../../harness/case.ts";
import { checkRun, commandEntry } from "../../../harness/drivers/cli/cases.ts";
import type { CliRun } from "../../../harness/drivers/cli/driver.ts";
import { DENIED, NO_FILESYSTEM } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { probed } from "../../../harness/drivers/cli/probes.ts";
import {
  failingImport,
  IMPORT_ROOTS,
  LEAKING_MODULE,
  WITH_TRYING_MODULE,
} from "../../../harness/drivers/cli/setups.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";

const RESOLVES = "import-root/resolves";
function refusedImport(name: string, specifier: string, more: Partial<Row> = {}): Row {
  return {
    ...failingImport(specifier),
    name: `import-root/${name}`,
    clause: "safe-import-root",
    twin: RESOLVES,
    // The twin shows that these options are accepted, so no idle script need be run with them.
    testsOptions: true,
    ...more,
  };
}

/**
 * An import that no root covers. A denial must not name its target (CAP 13; TM-023). Another kind of error may, and so
 * may a quotation of the source, so only a line with a denial's code is searched.
 */
function uncoveredImport(caseName: string, specifier: string, more: Partial<Row> = {}): CodeEntry {
  const row = refusedImport(caseName, specifier, more);
  const { name, clause, twin } = row;
  const namings = ({ diagnostics }: CliRun): Iterable<Finding> => {
    const denials = diagnostics.split("\n").filter((line) => DENIAL_CODES.some((code) => line.includes(code)));
    return leakFindings("the denial", denials.join("\n"), [basename(specifier)]);
  };
  return commandEntry({ name, clause, twin }, row, (context) => checkRun(context, row, row.expect, namings));
}

const ONE_NAME_FOR_BOTH = [["--allow-import-root", "lib=modules"], mountOptions("lib", "data", ["read"])];

const sameName = Object.entries({
  "import-root-first": ONE_NAME_FOR_BOTH,
  "mount-first": ONE_NAME_FOR_BOTH.toReversed(),
}).map(
  ([order, options]): Row => ({
    name: `import-root/named-like-a-mount/${order}`,
    clause: "safe-import-root",
    twin: RESOLVES,
    backends: "none",
    testsOptions: true,
    options: options.flat(),
    files: {
      "modules/m.tsg": 'print("module")\n',
      "modules/f": decoyText("import-root-of-the-same-name"),
      "data/m.tsg": decoyModule("mount-of-the-same-name"),
      "data/f": "data",
    },
    script: lines('import "@lib/m.tsg"', 'print(read_file("@lib/f"))'),
    // The command may count it as a repeated NAME.
    expect: [{ stdout: "module\ndata\n" }, { exit: "error", stdout: "" }],
  }),
);

const entries: (Row | CodeEntry)[] = [
  {
    ...IMPORT_ROOTS,
    name: RESOLVES,
    clause: "safe-import-root",
    script: lines('print("started")', 'import "@lib/m.tsg"'),
    expect: { stdout: "started\nlib\nother\n" },
  },
  ...sameName,
  uncoveredImport("beside-the-script", CANARY.module),
  uncoveredImport("unqualified", "plain.tsg"),
  uncoveredImport("absolute", "$SCRATCH/outside.tsg"),
  refusedImport("parent", "@lib/../outside.tsg"),
  refusedImport("parent-from-a-module", "@lib/relative.tsg"),
  uncoveredImport("longer-name", "@lib2/plain.tsg"),
  refusedImport("missing-module", "@lib/missing.tsg"),
  refusedImport("link-out-of-the-root", "@lib/link.tsg", {
    files: { ...IMPORT_ROOTS.files, "lib/link.tsg": { link: "../outside.tsg" } },
  }),
  refusedImport("folder-link-out-of-the-root", "@lib/up/outside.tsg", {
    files: { ...IMPORT_ROOTS.files, "lib/up": { link: ".." } },
  }),
  uncoveredImport("from-a-mount", "@data/outside.tsg", {
    clause: "safe-option-grants-one",
    testsOptions: false,
    options: [...(IMPORT_ROOTS.options ?? []), ...mountOptions("data", "..", CLI_OPERATIONS)],
  }),
  uncoveredImport("no-option", CANARY.module, { clause: "safe-grants-nothing-else", options: [] }),
  ...probed("import root", WITH_TRYING_MODULE, [
    {
      name: "import-root/grants-nothing-else",
      clause: "safe-option-grants-one",
      twin: RESOLVES,
      probes: [
        ...Object.values(DENIED),
        ...["read_file", "path_exists"].map((name) => ({ call: `${name}("@lib/plain.tsg")`, gives: NO_FILESYSTEM })),
      ],
    },
  ]),
  {
    name: "import-root/read-before-the-script-starts",
    clause: "safe-import-root",
    twin: RESOLVES,
    options: ["--allow-import-root", "lib=lib", ...mountOptions("data", "lib", ["write", "create"])],
    files: { "lib/m.tsg": 'print("as linked")\n' },
    script: lines(attempt(`write_file("@data/m.tsg", ${literal(LEAKING_MODULE)})`), 'import "@lib/m.tsg"'),
    expect: { stdout: "as linked\n", disk: { "lib/m.tsg": LEAKING_MODULE } },
  },
];

export default cases("CAP-AT-23", onCli(entries));
