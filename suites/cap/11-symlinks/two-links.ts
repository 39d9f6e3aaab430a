/** Links in two places of one path: each way into a folder, before each kind of link that the folder can hold. */
import { posix } from "node:path";
import type { Case } from "../../../harness/case.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { linkTrial, madeRow } from "../../../harness/models/containment/link-table.ts";
import { ROUTES, type Route, sampleFolder } from "../../../harness/models/containment/routes.ts";
import { each, stepsOn } from "../../../harness/models/containment/steps.ts";
import type { Policy, Row, Step, Tree, Trial } from "../../../harness/models/containment/trial.ts";
import { startingWorld } from "../../../harness/models/containment/world/permitted.ts";
import { walk } from "../../../harness/models/containment/world/walk.ts";

/** The targets of two links in `folder`: one meant for a file, and one for an empty folder. */
function targetsFrom(folder: string): Record<string, [file: string, folder: string]> {
  return {
    near: ["f", "e"],
    chain: ["near-file", "near-folder"],
    absolute: [`/${folder}/f`, `/${folder}/e`],
    out: [posix.relative(folder, "out/f"), "/out/e"],
    dangling: ["missing", "/out/missing"],
    loop: ["loop-file", "loop-folder"],
  };
}

type StepsOn = (file: string, folder: string) => Step[];

function behind(policy: Policy, route: Route, stepsFor: StepsOn): Partial<Trial> {
  const first = linkTrial(policy, route, "intermediate", "rename");
  const written = posix.join(route.from?.[0] ?? ".", "l");
  const folder = walk(startingWorld(first), "root", written.split("/"), true).at as string;
  const tree: Tree = { ...first.tree, ...sampleFolder("out") };
  const steps = Object.entries(targetsFrom(folder)).flatMap(([kind, [toFile, toFolder]]) => {
    tree[`${folder}/${kind}-file`] = { link: toFile };
    tree[`${folder}/${kind}-folder`] = { link: toFolder };
    return stepsFor(`${written}/${kind}-file`, `${written}/${kind}-folder`);
  });
  return { title: route.title, tree, steps };
}

const content: StepsOn = (file, folder) => {
  const { read, write } = stepsOn(file, folder);
  return [...read, ...write, ...each(["write_file"], `${folder}/new`)];
};

/** Few steps, since each that may act on the link or on its target doubles what the model must follow. */
const entries: StepsOn = (file, folder) => [...each(["rename"], `${file} ${file}-moved`), ...each(["remove"], folder)];

function rowsUnder(policy: Policy, ofContent: string, ofEntries: string): Row[] {
  const row = (name: string, clause: string, stepsFor: StepsOn): Row =>
    madeRow(policy, `link-behind-a-link/${name}`, [clause, "links-never-lead-out"], () =>
      ROUTES.in.map((route) => behind(policy, route, stepsFor)),
    );
  return [row("content", ofContent, content), row("entry", ofEntries, entries)];
}

// DenyAll stops at the first link.
export default [
  ...rowCases(
    "CAP-AT-11",
    { on: "os", policy: "OperateOnFinalEntry" },
    rowsUnder("OperateOnFinalEntry", "final-entry-refuses-content", "final-entry-acts-on-the-link"),
  ),
  ...rowCases(
    "CAP-AT-11",
    { on: "os", policy: "FollowWithinRoot" },
    rowsUnder("FollowWithinRoot", "followed-final-link-stays-inside", "followed-final-link-stays-inside"),
  ),
] satisfies Case[];
