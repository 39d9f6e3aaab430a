/** Links in two places of one path: each way into a folder, before each kind of link that the folder can hold. */
import { posix } from "node:path";
import type { Case } from "../../../harness/case.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { linkTrial, madeRow } from "../../../harness/models/containment/link-table.ts";
import { isScriptable } from "../../../harness/models/containment/operations.ts";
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
  };
}

/** Each pair of links takes one share of the steps, in turn, so that each kind of link still meets each operation. */
const SHARES = 4;

function usesOf(file: string, folder: string): Step[] {
  const { read, write } = stepsOn(file, folder);
  return [...read, ...write, ...each(["write_file"], `${folder}/new`)].filter(({ op }) => isScriptable(op));
}

function movesOf(file: string, folder: string): Step[] {
  return [...each(["rename"], `${file} ${file}-moved`), ...each(["remove"], folder)];
}

type StepsFor = (file: string, folder: string, turn: number) => Step[];

const content: StepsFor = (file, folder, turn) =>
  usesOf(file, folder).filter((_, index) => (index + turn) % SHARES === 0);
const entries: StepsFor = (file, folder, turn) => movesOf(file, folder).filter((_, index) => (index + turn) % 2 === 0);

function behind(policy: Policy, route: Route, turn: number, stepsFor: StepsFor): Partial<Trial> {
  const first = linkTrial(policy, route, "intermediate", "read");
  const written = posix.join(route.from?.[0] ?? ".", "l");
  const folder = walk(startingWorld(first), "root", written.split("/"), true).at as string;
  const tree: Tree = { ...first.tree, ...sampleFolder("out") };
  const steps = Object.entries(targetsFrom(folder)).flatMap(([kind, [toFile, toFolder]], index) => {
    tree[`${folder}/${kind}-file`] = { link: toFile };
    tree[`${folder}/${kind}-folder`] = { link: toFolder };
    return stepsFor(`${written}/${kind}-file`, `${written}/${kind}-folder`, turn + index);
  });
  return { title: route.title, tree, steps };
}

function row(policy: Policy, name: string, clause: string, stepsFor: StepsFor): Row {
  return madeRow(policy, `link-behind-a-link/${name}`, [clause, "links-never-lead-out"], () =>
    ROUTES.in.map((route, turn) => behind(policy, route, turn, stepsFor)),
  );
}

const [FINAL_ENTRY, FOLLOW] = ["OperateOnFinalEntry", "FollowWithinRoot"] as const;

// DenyAll stops at the first link, and FollowWithinRoot may move either a link or its target.
export default [
  ...rowCases("CAP-AT-11", { on: "os", policy: FINAL_ENTRY }, [
    row(FINAL_ENTRY, "content", "final-entry-refuses-content", content),
    row(FINAL_ENTRY, "entry", "final-entry-acts-on-the-link", entries),
  ]),
  ...rowCases("CAP-AT-11", { on: "os", policy: FOLLOW }, [
    row(FOLLOW, "content", "followed-final-link-stays-inside", content),
  ]),
] satisfies Case[];
