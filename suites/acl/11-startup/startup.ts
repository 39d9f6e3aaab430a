/** ACL-AT-11: a bad ACL file stops the start, and a doubtful one grants no more than it says. */

import {
  type Defect,
  extraRow,
  localRow,
  OTHER_VARIABLE,
  overBothTransports,
  reference,
  TOKEN_VARIABLE,
  VALID,
} from "../../../harness/catalog/servers.ts";
import { ADMIN, client, LOCAL, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, refusesToStart, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectRefusal } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { unmetAmong } from "../../../harness/models/acl/needs.ts";
import { denied, expectReader, playCalls } from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const text = (content: string): Defect => ({ text: () => content });
const variables = (env: ServerConfig["env"]): Defect => ({ needs: ["token-variables"], env: { ...VALID.env, ...env } });

const inList = (fields: object): Defect => ({ ...extraRow(fields), needs: ["client-list"] });
const permission = (value: unknown): Defect => extraRow({ grants: { beta: "read", alpha: value } });
/** Good grants and good rows follow it. */
const leadingPermission = (value: string): Defect => ({
  rows: (rows) => [{ ...client("extra", {}), grants: { alpha: value, beta: "read" } }, ...rows],
});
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
    "duplicate-local": { ...extraRow({ client_id: LOCAL, token: undefined }), needs: ["client-list", "stdio"] },
  },
  "acl-duplicate-token-stops-start": {
    "duplicate-token": extraRow({ token: token("admin") }),
    "duplicate-token-through-a-variable": { ...extraRow({ token: token("reader") }), needs: ["token-variables"] },
    "duplicate-token-in-two-variables": {
      ...extraRow({ token: reference(OTHER_VARIABLE) }),
      ...variables({ [OTHER_VARIABLE]: token("reader") }),
    },
  },
  "acl-unset-variable-stops-start": { "unset-variable": variables({ [TOKEN_VARIABLE]: undefined }) },
  "acl-missing-token-stops-start": { "no-token": extraRow({ token: undefined }) },
  "acl-local-with-a-token-stops-start": {
    "local-with-a-token": localRow({ token: token(LOCAL) }),
    "local-with-an-empty-token": localRow({ token: "" }),
  },
};

/** Stdio has no use for tokens, but loads the same file. */
const ALSO_OVER_STDIO = [
  "missing-file",
  "truncated",
  "permission-write",
  "duplicate-token",
  "unset-variable",
  "local-with-a-token",
];

const twin = "valid/http";

const refusals = Object.entries(DEFECTS).flatMap(([clause, defects]) =>
  Object.entries(defects).flatMap(([name, defect]) => [
    refusesToStart(name, clause, twin, defect),
    ...(ALSO_OVER_STDIO.includes(name)
      ? [refusesToStart(`${name}/stdio`, clause, "valid/stdio", { ...defect, stdio: true })]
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

const NO_TOKENS: Defect = { rows: (rows) => rows.filter(({ client_id }) => client_id === LOCAL) };

/** The warning depends on the mode alone, so two of the files hold no secret. One mode is a smaller number than 600. */
const MODES: { name: string; mode: number; stdio: boolean; content: Defect }[] = [
  { name: "group-readable", mode: 0o640, stdio: false, content: ONLY_REFERENCES },
  { name: "world-readable", mode: 0o404, stdio: false, content: {} },
  { name: "readable/stdio", mode: 0o644, stdio: true, content: NO_TOKENS },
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
  ...MODES.map(({ name, mode, stdio, content }) => {
    const quiet = { ...VALID, stdio, name: stdio ? "valid-stdio" : "valid" };
    return scenario(
      { name, clause: "acl-readable-file-warns", config: quiet, start: "none", needs: ["file-mode-warning"] },
      async (session) => {
        if (process.platform === "win32") session.skip("Windows has no file modes");
        const isLoadable = !unmetAmong(content.needs ?? [], session.profile);
        await session.start({ ...quiet, ...(isLoadable && content), mode });
        await expectWarning(session, quiet, `the ACL file has mode ${mode.toString(8)}`);
      },
    );
  }),
]);
