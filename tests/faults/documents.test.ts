import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { THREATS } from "../../suites/threats.ts";
import documents from "../../suites/tm/12-hashes/documents.ts";

const each = (write, between = "\n") => THREATS.map(({ id }) => write(id)).join(between);

test.each([
  ["a table", each((id) => `| ${id} | A script reaches too far | TM-AT-01 |`), "pass"],
  [
    "sections",
    each((id) => `## ${id}\n\nA script reaches too far, much as it does in TM-001.\n\nTest: CAP-AT-01`),
    "pass",
  ],
  ["a line of IDs", `The threats that matter are ${each(String, ", ")}. See TM-AT-01.`, "fail"],
  ["a column of IDs", each((id) => `- ${id}: TM-AT-01`), "fail"],
  ["threats without tests", each((id) => `- ${id}: A script reaches too far.`), "fail"],
])("release documents with %s", async (_name, text, status) => {
  const folder = mkdtempSync(join(tmpdir(), "capconf-documents-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "SECURITY.md"), text);
  const target = { folder, definition: { documents: ["SECURITY.md"] } };
  expect(await documents[0].run({ target } as never)).toMatchObject({ status });
});
