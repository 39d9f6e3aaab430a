/** The legacy profile's host paths, however they are spelled and wherever the working folder is. */
import type { Case } from "../../../harness/case.ts";
import { READ_A_FILE } from "../../../harness/catalog/file-groups.ts";
import type { Header } from "../../../harness/header.ts";
import { generatorCase, rowCases } from "../../../harness/models/containment/cases.ts";
import { drawSpellings, LAYOUTS, legacyTrial } from "../../../harness/models/containment/generate-spellings.ts";
import { madeRow, nameUnder, plainName } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { each } from "../../../harness/models/containment/steps.ts";
import { CANARY_TEXT, type Trial } from "../../../harness/models/containment/trial.ts";

const LEGACY = { on: "legacy", policy: "any", once: true } as const;

function header(name: string, ...more: string[]): Header {
  return { name: nameUnder("any", name), clause: ["no-spelling-leads-out", ...more], twin: plainName("any") };
}

/** A way out and back in must not tell whether what it passes is there. */
function detours(): Trial[] {
  const ways = ["../out/folder/../../root", "/out/folder/../../root", "../out/file/../../root", "../out/folder"];
  const looks = each(READ_A_FILE, ...ways.map((way) => `${way}/f`));
  const alike = { ...sampleFolder("out/folder"), "out/file": CANARY_TEXT };
  return [{ ...legacyTrial(LAYOUTS["at the root"], looks), alike }];
}

export default [
  generatorCase(
    "CAP-AT-11",
    LEGACY,
    header("generated-spellings"),
    drawSpellings(Object.values(LAYOUTS), { withLinks: false }),
  ),
  generatorCase(
    "CAP-AT-11",
    LEGACY,
    header("generated", "links-never-lead-out"),
    drawSpellings([LAYOUTS["at the root"]], { withLinks: true }),
  ),
  ...rowCases("CAP-AT-11", LEGACY, [madeRow("any", "detours-are-alike", "no-spelling-leads-out", detours)]),
] satisfies Case[];
