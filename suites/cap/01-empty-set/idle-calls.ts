/** A call that would have nothing to do still needs its capability. */
import { FILE_WRITERS } from "../../../harness/catalog/builtins.ts";
import { LOOKUP } from "../../../harness/catalog/operations.ts";
import { cases, runtimeError } from "../../../harness/rows/index.ts";
import { survey, unlessRaised } from "../../../harness/rows/surveys.ts";
import { grantedCase } from "../../twins.ts";

const FILE_CALLS = [...FILE_WRITERS.map((name) => `${name}("f", "")`), 'rename("f", "f")', 'rename("@a/f", "@a/f")'];

export default cases("CAP-AT-01", [
  {
    ...survey(
      { name: "sizes/empty-operands", clause: "empty-set-denies-everything", twin: grantedCase({ name: "print" }) },
      { stdout: true },
      [
        ...FILE_CALLS.map((call, index) => unlessRaised(`file call ${index + 1}`, call, ["sandbox", "capability"])),
        // An empty key may be refused for its form.
        unlessRaised("env", 'env("")', ["capability", "argument"]),
        ...["exit()", "exit(0)"].map((call) => unlessRaised(call, call, ["capability"])),
      ],
    ),
    cli: false,
  },
  ...Object.entries({ print: "print()", text: 'print("")', function: "lookup()" }).map(([name, script]) => ({
    name: `sizes/empty-${name}`,
    clause: "empty-set-denies-everything",
    twin: grantedCase({ name: "print" }),
    register: [LOOKUP],
    grant: {},
    script,
    expect: { outcome: runtimeError("capability"), calls: [] },
  })),
]);
