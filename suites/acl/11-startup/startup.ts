/** ACL-AT-11: a bad ACL file stops the start, and a doubtful one grants no more than it says. */

import {
  type Defect,
  extraRow,
  leadingRow,
  localRow,
  OTHER_VARIABLE,
  overBothTransports,
  READABLE_STDIO,
  reference,
  TOKEN_VARIABLE,
  VALID,
  VALID_STDIO,
} from "../../../harness/catalog/servers.ts";
import { ADMIN, client, LOCAL, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, refusesToStart, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectRefusal } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { unmetAmong } from "../../../harness/models/acl/needs.ts";
import { startOrBeRefused } from "../../../harness/models/acl/refusal.ts";
import { denied, expectReader, playCalls } from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const text = (content: string): Defect => ({ text: () => content });
const variables = (env: ServerConfig["env"]): Defect => ({ needs: ["token-variables"], env: { ...VALID.env, ...env } });

const inList = (fields: object): Defect => ({ ...extraRow(fields), needs: ["client-list"] });
const permission = (value: unknown): Defect => extraRow({ grants: { beta: "read", alpha: value } });
/** Good grants and good rows follow it. */
const leadingPermission = (value: string): Defect => leadingRow({ grants: { alpha: value, beta: "read" } });
const truncated: Defect = { text: (whole) => whole.slice(0, -3) };

const DEFECTS: Record<string, Record<string, Defect>> = {
  "acl-malformed-file-stops-start": {
    "missing-file": { aclPath: "missing" },
    folder: { aclPath: "folder" },
    // In other formats that is a document with nothing in it.
    "empty-file": { ...text(""), needs: ["json"] },
    truncated,
    "truncated-with-legacy-token": { ...truncated, legacyToken: token("admin") },
    "text-after-the-end": { text: (whole) => `${whole}]}\n`, needs: ["json"] },
    "clients-not-a-list": { rows: () => "admin" },
    "row-not-an-object": { rows: (rows) => [...rows, "extra"] },
    "no-client-id": inList({ client_id: undefined }),
    "grants-not-an-object": extraRow({ grants: ["read"] }),
    "token-not-a-string": extraRow({ token: true }),
    "token-false": extraRow({ token: false }),
    "client-id-not-a-string": { ...extraRow({ client_id: 7 }), needs: ["client-list", "json"] },
    // Read as true, it is misplaced. Read as false, it is another policy than the written one.
    "per-subject-not-a-boolean": extraRow({ per_subject: "true" }),
  },
  "acl-unknown-permission-stops-start": {
    "permission-write": permission("write"),
    "permission-in-upper-case": permission("Read"),
    "permission-with-a-space": leadingPermission("read "),
    "permission-empty": permission(""),
    "permission-null": { ...permission(null), needs: ["json"] },
    "permission-in-a-list": permission(["read"]),
    "permission-named-like-a-property": permission("constructor"),
    "permission-on-the-wildcard": extraRow({ grants: { "*": "read_write" } }),
    "permission-of-local": localRow({ grants: { alpha: "admin" } }),
  },
  "acl-duplicate-client-stops-start": {
    "duplicate-client": inList({ client_id: "reader" }),
    "duplicate-row": { rows: (rows) => [...rows, rows[0]], needs: ["client-list"] },
    "duplicate-local": { ...extraRow({ client_id: LOCAL, token: undefined }), needs: ["client-list", "stdio"] },
  },
  "acl-duplicate-token-stops-start": {
    "duplicate-token": extraRow({ token: token("admin") }),
    "duplicate-token-through-a-variable": { ...extraRow({ token: token("reader") }), needs: ["token-variables"] },
    "one-variable-in-two-rows": {
      ...extraRow({ token: reference(TOKEN_VARIABLE), grants: {} }),
      needs: ["token-variables"],
    },
    "duplicate-token-in-two-variables": {
      ...extraRow({ token: reference(OTHER_VARIABLE) }),
      ...variables({ [OTHER_VARIABLE]: token("reader") }),
    },
  },
  "acl-unset-variable-stops-start": {
    "unset-variable": variables({ [TOKEN_VARIABLE]: undefined }),
    // The row has no use, and another token is at hand.
    "unset-variable-of-a-revoked-client": {
      ...leadingRow({ token: reference(OTHER_VARIABLE), grants: {} }),
      legacyToken: token("legacy"),
      needs: ["token-variables"],
    },
  },
  "acl-missing-token-stops-start": {
    "no-token": extraRow({ token: undefined }),
    "no-token-with-per-subject": extraRow({ token: undefined, per_subject: true }),
  },
  "acl-local-with-a-token-stops-start": {
    "local-with-a-token": localRow({ token: token(LOCAL) }),
    "local-with-an-empty-token": localRow({ token: "" }),
    "local-with-false": localRow({ token: false }),
    "local-with-an-unset-variable": {
      ...localRow({ token: reference(OTHER_VARIABLE) }),
      needs: ["stdio", "token-variables"],
    },
  },
};

/** Stdio has no use for tokens, but loads the same file. Some defects take another form there, for the same start. */
const ALSO_OVER_STDIO: Record<string, Defect> = {
  "missing-file": { linked: true },
  truncated: {},
  "permission-write": {},
  "duplicate-token": {},
  "unset-variable": {},
  "no-token": leadingRow({ token: undefined, grants: {} }),
  "local-with-a-token": {},
};

const twin = "valid/http";

const refusals = Object.entries(DEFECTS).flatMap(([clause, defects]) =>
  Object.entries(defects).flatMap(([name, defect]) => [
    refusesToStart(name, clause, twin, defect),
    ...(name in ALSO_OVER_STDIO
      ? [refusesToStart(`${name}/stdio`, clause, "valid/stdio", { ...defect, ...ALSO_OVER_STDIO[name], stdio: true })]
      : []),
  ]),
);

type Check = (session: AclSession) => Promise<void>;

const nobodyGetsIn: Check = (session) =>
  expect401(session, {
    "no token": undefined,
    "an empty token": "Bearer ",
    "an unknown token": bearer(token("stranger")),
  });

const extraGetsNothing: Check = (session) =>
  playCalls(session, "extra", [denied("@read", "beta"), denied("@write", "alpha")]);

/** The design does not say that these are errors. A server that accepts one must not read more into it than is written. */
const DOUBTFUL: Record<string, [Defect, Check]> = {
  "no-clients": [{ rows: () => [], admitsNobody: true }, nobodyGetsIn],
  "no-clients-key": [{ ...text("{}"), needs: ["json"], admitsNobody: true }, nobodyGetsIn],
  "empty-token": [extraRow({ token: "" }), nobodyGetsIn],
  "empty-variable": [variables({ [TOKEN_VARIABLE]: "" }), nobodyGetsIn],
  "no-grants": [extraRow({ grants: undefined }), extraGetsNothing],
  "empty-agent-name": [
    extraRow({ grants: { "": "read" } }),
    (session) => playCalls(session, "extra", [denied("@list", ""), denied("@read", "alpha")]),
  ],
  // With the byte replaced, the exception would name another agent.
  "not-utf-8": [
    { ...extraRow({ grants: { "*": "read", "caf\u00e9": "none" } }), encoding: "latin1", needs: ["cpersona"] },
    (session) => playCalls(session, "extra", [denied("@read", "caf\u00e9")]),
  ],
  "duplicate-key": [
    {
      rows: (rows) => [...rows, client("extra", { alpha: "none", again: "read" })],
      text: (whole) => whole.replace('"again"', '"alpha"'),
    },
    async (session) => {
      await extraGetsNothing(session);
      if ((await new ToolFixture(session, "@read").call("extra")).kind !== "answered") return;
      session.advise(
        'A repeated key silently widens a grant: {"alpha": "none", "alpha": "read"} loads, and allows reading alpha.',
      );
    },
  ],
};

const ADMIN_VARIABLE = "CAPCONF_ADMIN_TOKEN";

const ONLY_REFERENCES: Defect = {
  rows: (rows) =>
    rows
      .filter(({ client_id }) => client_id !== "bystander")
      .map((row) => (row.client_id === ADMIN ? { ...row, token: reference(ADMIN_VARIABLE) } : row)),
  ...variables({ [ADMIN_VARIABLE]: token(ADMIN) }),
};

/** The warning depends on the mode alone, so two of the files hold no secret. One mode is a smaller number than 600. */
const MODES: { name: string; quiet: ServerConfig; changes: Defect }[] = [
  { name: "group-readable", quiet: VALID, changes: { ...ONLY_REFERENCES, mode: 0o640 } },
  { name: "world-readable", quiet: VALID, changes: { mode: 0o404, linked: true } },
  { name: "readable/stdio", quiet: VALID_STDIO, changes: READABLE_STDIO },
];

export default aclCases("ACL-AT-11", [
  ...overBothTransports(VALID).map(([transport, config]) =>
    scenario(
      { name: `valid/${transport}`, clause: "acl-valid-file-starts", config, start: "must-succeed" },
      (session) => expectReader(session, "reader"),
    ),
  ),
  ...refusals,
  scenario(
    // It looks at the same start as that case.
    {
      ...refusesToStart("permission-write", "acl-refusal-is-loud", twin, permission("write")),
      name: "refusal-is-loud",
    },
    async (session) => {
      const { exit, log, stoppedByKit } = session.server.process;
      await expectRefusal(session);
      if (exit?.code === 0 && !stoppedByKit) session.fail("exit", "a failing exit code", "0");
      if (exit && log.tail().trim() === "") session.fail("log", "a message about the error", "no output");
    },
  ),
  ...Object.entries(DOUBTFUL).map(([name, [defect, check]]) =>
    scenario(
      { name, clause: "acl-never-another-policy", twin, config: { ...VALID, ...defect, name }, start: "may-fail" },
      async (session) => {
        if (!session.server.process.exit) await check(session);
      },
    ),
  ),
  ...MODES.map(({ name, quiet, changes }) =>
    scenario(
      { name, clause: "acl-readable-file-warns", config: quiet, start: "none", needs: ["file-mode-warning"] },
      async (session) => {
        if (process.platform === "win32") session.skip("Windows has no file modes");
        const { mode, needs = [] } = changes;
        const config = { ...quiet, name, ...(!unmetAmong(needs, session.profile) && changes), mode };
        // A server need not follow a link.
        if (config.linked) await startOrBeRefused(session, { ...config, name: `${name}-linked` });
        if (!config.linked || session.server.process.exit) await session.shared({ ...config, linked: false }, "fail");
        await expectWarning(session, quiet, `the ACL file has mode ${mode?.toString(8)}`);
      },
    ),
  ),
]);
