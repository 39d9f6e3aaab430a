/** ACL-AT-04: the annotations agree with the classification. */

import type { Tool } from "@modelcontextprotocol/client";
import { hasEffect, writes } from "../../../harness/catalog/tools.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

/** The listed tools of the table whose every form writes, or whose every form reads. The rest are the exceptions. */
async function listedThat(session: AclSession, write: boolean): Promise<Tool[]> {
  return (await session.server.tools()).filter(({ name }) => {
    const forms = session.tools.filter((tool) => tool.name === name);
    // An argument that the kit never sends may make a reading tool write.
    if (!write && forms.some(({ fixed }) => Array.isArray(fixed) && fixed.length > 0)) return false;
    // An export that needs only read may count its file as a change, or not.
    if (!write && forms.some(hasEffect)) return false;
    return forms.length > 0 && forms.every((form) => writes(form) === write);
  });
}

const hints = { clause: "acl-read-only-hint-matches", twin: "ACL-AT-03/all-listed" };

export default aclCases(
  "ACL-AT-04",
  [
    ...[false, true].map((write) =>
      scenario({ name: `${write ? "write" : "read"}-tools`, ...hints }, async (session) => {
        for (const { name, annotations } of await listedThat(session, write)) {
          session.expectEqual("annotations", `readOnlyHint of ${name}`, annotations?.readOnlyHint ?? false, !write);
        }
      }),
    ),
    scenario(
      { ...hints, name: "calibration-tools", clause: "acl-calibration-tools-are-annotated", needs: ["cpersona"] },
      async (session) => {
        for (const { name, annotations = {} } of await session.server.tools()) {
          const bare =
            ["calibrate_threshold", "set_recall_precision"].includes(name) && Object.keys(annotations).length === 0;
          if (bare) session.fail("annotations", `${name} has annotations`, "none");
        }
      },
    ),
  ],
  ["annotations"],
);
