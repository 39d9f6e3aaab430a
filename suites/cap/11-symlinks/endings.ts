/**
 * A link that is the whole of a path, to a folder, with each way of ending its target. A slash or a dot after a name
 * makes the kernel follow it in spite of O_NOFOLLOW, and hides a last `..` from a resolver that looks for one.
 */
import { posix } from "node:path";
import type { Case } from "../../../harness/case.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { madeRow } from "../../../harness/models/containment/link-table.ts";
import { ROUTES, type Route } from "../../../harness/models/containment/routes.ts";
import { each } from "../../../harness/models/containment/steps.ts";
import type { Trial } from "../../../harness/models/containment/trial.ts";

const POLICY = "FollowWithinRoot";
const ENDINGS = ["", "/", "/."];

function endingIn(ending: string, route: Route): Partial<Trial> {
  const [written, real] = route.from ?? [".", "."];
  const link = posix.join(written, "l");
  return {
    title: ending ? `${route.title}, then ${ending}` : route.title,
    tree: { ...route.with, [posix.join("root", real, "l")]: { link: route.target + ending } },
    steps: [...each(["list_dir", "is_dir"], link), ...each(["read_file", "write_file"], `${link}/f`)],
  };
}

export default rowCases("CAP-AT-11", { on: "os", policy: POLICY }, [
  madeRow(POLICY, "target-endings", "links-never-lead-out", () =>
    ROUTES.out.flatMap((route) => ENDINGS.map((ending) => endingIn(ending, route))),
  ),
]) satisfies Case[];
