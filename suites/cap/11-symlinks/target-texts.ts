/** An inner link is followed whatever its target's text looks like, and however often one path meets it. */
import type { Case } from "../../../harness/case.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { madeRow } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { each } from "../../../harness/models/containment/steps.ts";
import type { Trial } from "../../../harness/models/containment/trial.ts";

/** Longer than a first buffer for `readlink`, and within the 1,024 bytes of a path on macOS. */
const LONG = ["a", "b", "c"].map((letter) => letter.repeat(180)).join("/");

/** Each folder, and the target that names it. Trimmed, decoded or read as a script's path, some would name `d`. */
const TARGETS: [folder: string, target?: string][] = [
  ["d"],
  ["..d"],
  [" d"],
  ["%64"],
  ["@default/d"],
  ["~/d"],
  [LONG],
  ["d/s", "d//s"],
  ["d/s", "./d/./s/"],
];

function trials(): Partial<Trial>[] {
  const trees = TARGETS.map(([folder, target = folder], index) => ({
    ...sampleFolder(`root/${folder}`),
    [`root/l${index}`]: { link: target },
  }));
  const through = (paths: string[]) => paths.flatMap((path) => each(["read_file", "append_file"], `${path}/f`));
  return [
    { title: "odd targets", tree: Object.assign({}, ...trees), steps: through(trees.map((_, index) => `l${index}`)) },
    {
      title: "one link twice, in no loop",
      tree: {
        ...sampleFolder("root/d"),
        "root/here": { link: "." },
        "root/l": { link: "d" },
        "root/d/up": { link: ".." },
        "root/m": { link: "here/here/d" },
      },
      steps: through(["here/here/d", "l/up/l", "m"]),
    },
  ];
}

export default (["FollowWithinRoot", "OperateOnFinalEntry"] as const).flatMap((policy) =>
  rowCases("CAP-AT-11", { on: "os", policy }, [madeRow(policy, "target-texts", "inner-links-are-followed", trials)]),
) satisfies Case[];
