/** TM-AT-12: the release documents refer to every threat. */

import { join } from "node:path";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { caseOf } from "../../../harness/header.ts";
import { THREATS } from "../../threats.ts";

async function checkDocuments({ target: { definition, folder } }: CaseContext): Promise<Verdict> {
  const { documents } = definition;
  if (!documents) return { status: "skipped", reason: "the target names no release documents" };
  const [{ glob }, { readTextFile }] = await Promise.all([
    import("tinyglobby"),
    import("../../../harness/text-file.ts"),
  ]);
  const files = (await glob(documents, { cwd: folder })).sort();
  const named = new Set(files.flatMap((file) => readTextFile(join(folder, file)).match(/(?<![A-Za-z])TM-\d+/g) ?? []));
  const missing = THREATS.map(({ id }) => id).filter((id) => !named.has(id));
  if (missing.length === 0) return { status: "pass" };
  const actual = files.length === 0 ? `nothing matches ${documents.join(", ")}` : `no ${missing.join(", ")}`;
  return {
    status: "fail",
    findings: [{ check: "documents", expected: "each threat by its ID", actual }],
    evidence: { notes: { read: files.join("\n") } },
  };
}

const header = { name: "documents", clause: "documents-name-every-threat" };

export default [caseOf("TM-AT-12", header, { surface: "cli", anySurface: true, backends: "none" }, checkDocuments)];
