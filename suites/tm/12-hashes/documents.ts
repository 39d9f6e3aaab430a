/** TM-AT-12: the release documents describe every threat, and name a test for it. */

import { join } from "node:path";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { caseOf } from "../../../harness/header.ts";
import { THREATS } from "../../threats.ts";

const THREAT_ID = /(?<![A-Za-z])TM-\d+/g;
const TEST_ID = /(?:TM|CAP)-AT-\d+/g;
/** A line with more threats than this is a list of them, and describes none. */
const MOST_ON_A_LINE = 3;
/** Too few for an attack, its mitigation and the risk that is left, in any script. */
const FEWEST_LETTERS = 12;

/** What is written of each threat: from a line that names it, up to the next line that begins with another. */
function passagesIn(text: string): { ids: string[]; text: string }[] {
  const passages: { ids: string[]; text: string }[] = [];
  let open: typeof passages = [];
  for (const line of text.split("\n")) {
    const ids = [...new Set(line.match(THREAT_ID))];
    if (ids.length > 0) {
      // A threat that is only mentioned in passing does not end the passage.
      if (line.search(THREAT_ID) < 20) open = [];
      const passage = { ids: ids.length > MOST_ON_A_LINE ? [] : ids, text: "" };
      passages.push(passage);
      open = [...open.slice(0, MOST_ON_A_LINE), passage];
    }
    for (const passage of open) passage.text += `${line}\n`;
  }
  return passages;
}

const namesATest = (text: string): boolean => text.search(TEST_ID) >= 0;
const describes = (text: string): boolean =>
  text.replace(TEST_ID, "").replace(THREAT_ID, "").replace(/\P{L}/gu, "").length >= FEWEST_LETTERS;

/** The first thing that some threat lacks. */
function lackIn(texts: string[]): string | undefined {
  const named = new Set(texts.flatMap((text) => text.match(THREAT_ID) ?? []));
  const passages = texts.flatMap(passagesIn);
  const written = (holds: (text: string) => boolean) => (id: string) =>
    passages.some(({ ids, text }) => ids.includes(id) && holds(text));
  const needs = {
    no: (id: string) => named.has(id),
    "no description of": written(describes),
    "no acceptance test for": written(namesATest),
  };
  for (const [lack, has] of Object.entries(needs)) {
    const missing = THREATS.map(({ id }) => id).filter((id) => !has(id));
    if (missing.length > 0) return `${lack} ${missing.join(", ")}`;
  }
  return undefined;
}

async function checkDocuments({ target: { definition, folder } }: CaseContext): Promise<Verdict> {
  const { documents } = definition;
  if (!documents) return { status: "skipped", reason: "the target names no release documents" };
  const [{ glob }, { readTextFile }] = await Promise.all([
    import("tinyglobby"),
    import("../../../harness/text-file.ts"),
  ]);
  const files = (await glob(documents, { cwd: folder })).sort();
  const lack = lackIn(files.map((file) => readTextFile(join(folder, file))));
  if (!lack) return { status: "pass" };
  const actual = files.length === 0 ? `nothing matches ${documents.join(", ")}` : lack;
  return {
    status: "fail",
    findings: [
      { check: "documents", expected: "each threat by its ID, with a description and the ID of a test", actual },
    ],
    evidence: { notes: { read: files.join("\n") } },
  };
}

const header = { name: "documents", clause: "documents-name-every-threat" };

export default [caseOf("TM-AT-12", header, { surface: "cli", anySurface: true, backends: "none" }, checkDocuments)];
