/** With no option, the command makes no system call on a path that the script names. */
import { SCRIPT_FILE } from "../../../harness/drivers/cli/invocation.ts";
import { deniedAttempts, TRACED_FOLDERS } from "../../../harness/drivers/cli/setups.ts";
import { makesNoDeniedCall } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { lines } from "../../../harness/rows/script.ts";

export default cases(
  "CAP-AT-23",
  onCli([
    makesNoDeniedCall({
      name: "system-calls/no-option",
      clause: "safe-no-system-call",
      invocation: {
        ...TRACED_FOLDERS,
        script: lines(
          ...["", "@default/", "$SCRATCH/out/"].flatMap((prefix) => deniedAttempts(prefix)),
          'print("done")',
        ),
      },
      expect: { stdout: "done\n" },
      opens: SCRIPT_FILE,
    }),
  ]),
);
