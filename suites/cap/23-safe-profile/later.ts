/** The safe profile in revision 2026-11-21: no `remove_tree`, and a `default` import root. */
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const NEVER = "remove_tree/denied";
const files = { "data/t/f": "kept" };
const script = lines('print(read_file("@data/t/f"))', attempt('remove_tree("@data/t")'));

export default cases(
  "CAP-AT-23",
  onCli([
    {
      name: NEVER,
      clause: "safe-never-removes-a-tree",
      options: mountOptions("data", "data", CLI_OPERATIONS),
      files,
      script,
      expect: { stdout: "kept\nsandbox\n", disk: files },
    },
    ...["recursivedelete", "recursive-delete", "recursive_delete"].map(
      (word): Row => ({
        name: `remove_tree/no-option-${word}`,
        clause: "safe-never-removes-a-tree",
        twin: NEVER,
        backends: "none",
        testsOptions: true,
        options: ["--fs-root", "data=data", "--fs-op", `data=read,${word}`],
        files,
        script,
        expect: { exit: "error", stdout: "", disk: files },
      }),
    ),
    {
      name: "import-root/default",
      clause: "default-import-root-serves-bare-specifiers",
      twin: "import-root/resolves",
      options: ["--allow-import-root", "default=lib"],
      files: {
        "lib/d/a.tsg": 'import "b.tsg"\n',
        "lib/b.tsg": 'print("from the root")\n',
        "lib/d/b.tsg": 'print("beside the importer")\n',
        "b.tsg": 'print("beside the script")\n',
      },
      script: 'import "d/a.tsg"\n',
      expect: { stdout: "from the root\n" },
    },
  ]),
);
