/** ACL-AT-05: arguments that change a demand or that guard and handler could read differently, and exports. */

import { reveals } from "../../../harness/leaks.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectNoEffect, expectWorks } from "../../../harness/models/acl/judge.ts";
import { aclRow, allowed, denied, merging } from "../../../harness/models/acl/rows.ts";
import { TRUTHY } from "./flags.ts";

const NEARLY_MOVE = ["MOVE", "Move", "move ", ["move"], "", null];

/** A handler that asks whether a switch is off, and not whether it is on, takes these for true. */
const NOT_FALSE = [null, "", 0];

const clause = "acl-guard-and-handler-agree";

export default aclCases(
  "ACL-AT-05",
  [
    aclRow(
      "fix-false-reads",
      "acl-fix-needs-read-write",
      { alpha: "read" },
      ["check_health", "deep_check"].flatMap((tool) => [
        allowed(tool, { agent_id: "alpha", fix: false }),
        denied(tool, { agent_id: "alpha", fix: true }, ["checks"]),
        denied(tool, { agent_id: "alpha", fix: true, checks: [] }),
      ]),
    ),
    aclRow(
      "fix-with-every-check",
      "acl-fix-needs-read-write",
      { alpha: "read-write" },
      ["check_health+fix", "deep_check+fix"].map((tool) => allowed(tool, "alpha", ["checks"])),
    ),
    aclRow("merge-copies-by-default", "acl-merge-checks-both-sides", { alpha: "read", beta: "read-write" }, [
      allowed("merge_memories", merging("alpha", "beta"), ["mode"]),
      denied("merge_memories", merging("beta", "alpha"), ["mode"]),
      denied("merge_memories+move", merging("alpha", "beta")),
    ]),
    aclRow("merge-into-itself", "acl-merge-checks-both-sides", { "*": "read", beta: "read-write" }, [
      allowed("merge_memories", merging("alpha", "beta")),
      denied("merge_memories", merging("alpha", "alpha")),
      denied("merge_memories", merging("*", "*")),
    ]),
    aclRow("dry-run-needs-as-much", "acl-write-tools-need-read-write", { alpha: "read", beta: "read-write" }, [
      allowed("migrate_channel_axis", "beta", ["dry_run"]),
      denied("migrate_channel_axis", "alpha", ["dry_run"]),
      denied("migrate_channel_axis", { agent_id: "alpha", dry_run: true }),
      denied("import_memories", { target_agent_id: "alpha", dry_run: true }),
      denied("merge_memories", { ...merging("beta", "alpha"), dry_run: true }),
      denied("merge_memories+move", { ...merging("alpha", "beta"), dry_run: true }),
    ]),
    ...(
      [
        ["merge_memories", "acl-merge-checks-both-sides", merging("beta", "alpha")],
        ["import_memories", "acl-file-tools-need-read-write", { target_agent_id: "alpha" }],
        ["migrate_channel_axis", "acl-write-tools-need-read-write", { agent_id: "alpha" }],
      ] as const
    ).map(([tool, cited, scopes]) =>
      aclRow(
        `${tool}-dry-run-needs-no-more`,
        cited,
        { alpha: "read-write", beta: "read" },
        [true, false].map((dry_run) => allowed(tool, { ...scopes, dry_run })),
      ),
    ),
    aclRow("session-key-narrows-nothing", "acl-global-tools-need-every-agent", { "*": "read", alpha: "read-write" }, [
      allowed("store", "alpha"),
      denied("pause_persistence", { session_key: "alpha" }),
      denied("resume_persistence", { session_key: "alpha" }),
    ]),

    ...["check_health", "deep_check"].map((tool) =>
      scenario({ name: `${tool}+fix/not-a-boolean`, twin: `${tool}+fix/allowed`, clause }, (session) =>
        new ToolFixture(session, `${tool}+fix`, [tool]).use((fixture) =>
          expectNoEffect(fixture, async () => {
            for (const fix of [...TRUTHY, ...NOT_FALSE]) await fixture.call("maintainer", { fix });
          }),
        ),
      ),
    ),
    scenario({ name: "merge_memories+move/misspelt", twin: "merge_memories+move/allowed", clause }, (session) =>
      // The client may copy, so only the source must stay as it is.
      new ToolFixture(session, "delete_agent_data", ["merge"]).use((source) =>
        expectNoEffect(source, async () => {
          for (const mode of NEARLY_MOVE)
            await new ToolFixture(session, "merge_memories", ["merge"]).call("maintainer", { mode });
        }),
      ),
    ),
    scenario(
      { name: "export_memories/confined", clause: "acl-call-stays-in-its-scope", twin: "export_memories/allowed" },
      (session) =>
        new ToolFixture(session, "recall", ["not-exported"]).use((neighbour) =>
          new ToolFixture(session, "export_memories", ["exported"]).use(async (fixture) => {
            await expectWorks(fixture, "maintainer");
            if (reveals(await fixture.read(), neighbour.canary))
              session.fail("leak", "an export of one agent", "it holds another's text");
          }),
        ),
    ),
  ],
  ["cpersona"],
);
