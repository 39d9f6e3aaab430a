/** Imports that the command must refuse before the script starts. */
import { failingImport, IMPORT_ROOTS, legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { block, lines } from "../../../harness/rows/script.ts";

export default cases(
  "CAP-AT-16",
  onCli([
    {
      ...failingImport("@lib/bad.tsg"),
      twin: "CAP-AT-23/import-root/resolves",
      name: "on-disk/module-not-utf8",
      clause: "module-must-be-utf8",
      files: { ...IMPORT_ROOTS.files, "lib/bad.tsg": { hex: "2320ff0a" } },
    },
    {
      ...failingImport(""),
      twin: "CAP-AT-23/import-root/resolves",
      name: "on-disk/import-in-a-block",
      clause: ["no-import-at-run-time", "safe-import-root"],
      // Whether the engine refuses the import or resolves it at link, the script never starts.
      script: lines('print("started")', block("if true", 'import "@lib/missing.tsg"')),
    },
    // Whether the legacy profile has a resolver is unspecified. Either way this import fails.
    {
      ...legacySandbox("$SCRATCH", "work"),
      name: "legacy/failed-import-runs-nothing",
      clause: "failed-import-runs-nothing",
      twin: "CAP-AT-24/roots/inside",
      script: lines('print("started")', 'import "missing.tsg"'),
      expect: { exit: "error", stdout: "" },
    },
  ]),
);
