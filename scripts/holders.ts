import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SPECS } from "../adapter/names.ts";
import type { Case } from "../harness/case.ts";
import { HOLDERS_FILE, holdersIn } from "../runner/plan/holders.ts";
import { isAcl } from "../runner/plan/selectors.ts";
import { SUITES } from "../suites/index.ts";
import { comparisonsOf } from "../suites/tm/17-backends/derived.ts";

/** The ACL suites are left out: a server's tools decide some of their cases. */
export async function writeHolders(folder: string): Promise<void> {
  const suites = new Map<string, Case[]>();
  for (const { requirement, load } of SUITES.filter((suite) => !isAcl(suite.requirement))) {
    const revisions = await Promise.all(SPECS.map((spec) => load(spec)));
    if (revisions.some(({ casesFor }) => casesFor)) throw new Error(`the cases of ${requirement} depend on the target`);
    const cases = revisions.flatMap((suite) => suite.default);
    suites.set(requirement, [...cases, ...comparisonsOf(cases)]);
  }
  writeFileSync(join(folder, HOLDERS_FILE), JSON.stringify(holdersIn(suites)));
}
