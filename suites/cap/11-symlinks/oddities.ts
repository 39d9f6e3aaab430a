/** Generated trees with FIFOs, sockets and names that are not UTF-8. On the command line, `import` is one more operation. */
import type { Case } from "../../../harness/case.ts";
import { generatorCase, type Subject } from "../../../harness/models/containment/cases.ts";
import { drawing } from "../../../harness/models/containment/generate.ts";
import { arbitraryOddities } from "../../../harness/models/containment/generate-oddities.ts";
import { nameUnder, plainName } from "../../../harness/models/containment/link-table.ts";

/** Each trial on the engine's own handle starts a thread to watch its FIFO. A command's trials share one. */
const TRIALS: [Subject, number][] = [
  [{ on: "os", policy: "FollowWithinRoot" }, 2],
  [{ on: "os", policy: "OperateOnFinalEntry" }, 1],
  [{ on: "safe", policy: "DenyAll" }, 4],
  [{ on: "legacy", policy: "any" }, 3],
];

export default TRIALS.map(([{ on, policy }, trials]) => {
  const imports = on !== "os";
  const clause = [
    "any-name-keeps-to-the-root",
    "special-files-never-block",
    ...(imports ? ["imports-keep-to-their-root"] : []),
  ];
  return generatorCase(
    "CAP-AT-11",
    { on, policy, once: true },
    { name: nameUnder(policy, "generated-oddities"), clause, twin: plainName(policy) },
    drawing(trials, (fc) => arbitraryOddities(fc, policy, { imports })),
  );
}) satisfies Case[];
