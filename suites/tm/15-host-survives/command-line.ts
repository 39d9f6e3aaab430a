/** Values nested as deeply as the default fuel allows. */
import { counting, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";

/** Releasing the value must not overflow the host's stack. An engine that copies it on each turn must run out of fuel. */
const deepValues = Object.entries({ list: `${"[".repeat(10)}inner${"]".repeat(10)}`, closure: "fn() inner end" }).map(
  ([name, wrapped]): Row => ({
    name: `deep-${name}`,
    clause: ["no-script-ends-the-host", "cli-default-fuel"],
    profile: "unstated",
    script: lines(
      WITHIN,
      "let value = 0",
      counting(200_000, lines("let inner = value", `value = ${wrapped}`, "i = i + 1")),
    ),
    expect: [{ stdout: "within\n" }, { exit: "error", stdout: "within\n" }],
  }),
);

export default cases("TM-AT-15", onCli(deepValues));
