/** The command's default limit on output. */
import { doubling, MIB, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

export default cases(
  "CAP-AT-08",
  onCli([
    {
      name: "default-output",
      clause: "cli-default-output",
      profile: "unstated",
      maxOutputBytes: 10 * MIB,
      script: lines(
        doubling(20),
        "print(text)",
        WITHIN,
        attempt(block("for line in range(0, 7)", "print(text)"), "let caught = 1"),
      ),
      expect: { exit: "error", prints: ["\nwithin\n"] },
    },
  ]),
);
