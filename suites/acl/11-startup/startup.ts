/** ACL-AT-11, and the start-up errors of other requirements. Each bad file is one change away from a good one. */
import type { Case } from "../../../harness/case.ts";
import { describeExit } from "../../../harness/drivers/mcp/process.ts";
import { aclText, client, LOCAL, type Profile, token } from "../../../harness/drivers/mcp/profile.ts";
import { bearer, type Server } from "../../../harness/drivers/mcp/server.ts";
import {
  expect401,
  expectReader,
  overBothTransports,
  reference,
  TOKEN_VARIABLE,
} from "../../../harness/models/acl/basic.ts";
import { caseOf, onAttempt, onValidStart } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { denied, playCalls } from "../../../harness/models/acl/rows.ts";
import type { Session } from "../../../harness/models/acl/session.ts";

const OTHER_VARIABLE = "CAPCONF_OTHER_TOKEN";

/** A server that fell back to legacy mode might refuse to start for want of a token, and so seem to pass. */
const VALID: Profile = {
  name: "valid",
  clients: [
    { client_id: "reader", token: reference(TOKEN_VARIABLE), grants: { alpha: "read" } },
    client("bystander", { alpha: "none", "*": "read" }),
    { client_id: LOCAL, grants: { alpha: "read" } },
  ],
  env: { [TOKEN_VARIABLE]: token("reader"), [OTHER_VARIABLE]: undefined, CPERSONA_ALLOW_UNAUTHENTICATED_HTTP: "true" },
};

type Defect = Partial<Profile>;

const text = (content: string): Defect => ({ file: () => content });
const variables = (env: Profile["env"]): Defect => ({ env: { ...VALID.env, ...env } });

/** One more row, a good one but for these fields. */
export function extraRow(fields: object): Defect {
  return { file: (rows) => aclText([...rows, { ...client("extra", { alpha: "read" }), ...fields }]) };
}

export function localRow(fields: object): Defect {
  return { file: (rows) => aclText(rows.map((row) => (row.client_id === LOCAL ? { ...row, ...fields } : row))) };
}

const permission = (value: unknown): Defect => extraRow({ grants: { beta: "read", alpha: value } });
const truncated: Defect = { file: (rows) => aclText(rows).slice(0, -3) };

const DEFECTS: Record<string, Record<string, Defect>> = {
  "acl-malformed-file-stops-start": {
    "missing-file": { aclPath: "missing" },
    folder: { aclPath: "folder" },
    "empty-file": text(""),
    truncated,
    "truncated-with-legacy-token": { ...truncated, ...variables({ CPERSONA_AUTH_TOKEN: token("admin") }) },
    "clients-not-a-list": text('{"clients": "admin"}'),
    "row-not-an-object": { file: (rows) => aclText([...rows, "extra"]) },
    "no-client-id": extraRow({ client_id: undefined }),
    "grants-not-an-object": extraRow({ grants: ["read"] }),
    "token-not-a-string": extraRow({ token: true }),
  },
  "acl-unknown-permission-stops-start": {
    "permission-write": permission("write"),
    "permission-in-upper-case": permission("Read"),
    "permission-with-a-space": permission("read "),
    "permission-empty": permission(""),
    "permission-null": permission(null),
    "permission-in-a-list": permission(["read"]),
    "permission-named-like-a-property": permission("constructor"),
    "permission-on-the-wildcard": extraRow({ grants: { "*": "read_write" } }),
    "permission-of-local": localRow({ grants: { alpha: "admin" } }),
  },
  "acl-duplicate-client-stops-start": {
    "duplicate-client": extraRow({ client_id: "reader" }),
    "duplicate-local": extraRow({ client_id: LOCAL, token: undefined }),
  },
  "acl-duplicate-token-stops-start": {
    "duplicate-token": extraRow({ token: token("admin") }),
    "duplicate-token-through-a-variable": extraRow({ token: token("reader") }),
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

function expectRefusal(session: Session, { process }: Server): void {
  if (!process.exit) session.fail("start", "the server refuses to start", "it serves");
  else if (process.exit.code === null)
    session.fail("start", "the server refuses to start", `it ${describeExit(process.exit)}`);
}

export function refusal(id: string, clause: string, twin: string, defect: Defect): Case {
  return onAttempt({ id, clause, twin, profile: { ...VALID, ...defect, name: id } }, async (session, server) =>
    expectRefusal(session, server),
  );
}

const twin = "ACL-AT-11/valid/http";

const refusals = Object.entries(DEFECTS).flatMap(([clause, defects]) =>
  Object.entries(defects).flatMap(([name, defect]) => [
    refusal(`ACL-AT-11/${name}`, clause, twin, defect),
    ...(ALSO_OVER_STDIO.includes(name)
      ? [refusal(`ACL-AT-11/${name}/stdio`, clause, "ACL-AT-11/valid/stdio", { ...defect, stdio: true })]
      : []),
  ]),
);

type Check = (session: Session, server: Server) => Promise<void>;

const nobodyGetsIn: Check = (session, server) =>
  expect401(session, server, {
    "no token": undefined,
    "an empty token": "Bearer ",
    "an unknown token": bearer(token("stranger")),
  });

const extraGetsNothing: Check = (session, server) =>
  playCalls(session, server, "extra", [denied("recall", "beta"), denied("store", "alpha")]);

/** The design does not say that these are errors. A server that accepts one must not read more into it than is written. */
const DOUBTFUL: Record<string, [Defect, Check]> = {
  "no-clients": [text('{"clients": []}'), nobodyGetsIn],
  "no-clients-key": [text("{}"), nobodyGetsIn],
  "empty-token": [extraRow({ token: "" }), nobodyGetsIn],
  "empty-variable": [variables({ [TOKEN_VARIABLE]: "" }), nobodyGetsIn],
  "no-grants": [extraRow({ grants: undefined }), extraGetsNothing],
  "empty-agent-name": [
    extraRow({ grants: { "": "read" } }),
    (session, server) => playCalls(session, server, "extra", [denied("list_memories", ""), denied("recall", "alpha")]),
  ],
  "duplicate-key": [
    {
      file: (rows) =>
        aclText([...rows, client("extra", { alpha: "none", again: "read" })]).replace('"again"', '"alpha"'),
    },
    async (session, server) => {
      await extraGetsNothing(session, server);
      if ((await new Fixture(session, server, "recall").call("extra")).kind !== "answered") return;
      session.advise(
        'A repeated key silently widens a grant: {"alpha": "none", "alpha": "read"} loads, and allows reading alpha.',
      );
    },
  ],
};

const MODES = [
  { name: "group-readable", mode: 0o640, stdio: false },
  { name: "world-readable", mode: 0o604, stdio: false },
  { name: "readable/stdio", mode: 0o644, stdio: true },
];

export default [
  ...overBothTransports(VALID).map(([transport, profile]) =>
    onValidStart({ id: `ACL-AT-11/valid/${transport}`, clause: "acl-valid-file-starts", profile }, (session, server) =>
      expectReader(session, server, "reader"),
    ),
  ),
  ...refusals,
  onAttempt(
    {
      id: "ACL-AT-11/refusal-is-loud",
      clause: "acl-refusal-is-loud",
      twin,
      profile: { ...VALID, ...permission("write"), name: "loud" },
    },
    async (session, server) => {
      const { exit, log } = server.process;
      expectRefusal(session, server);
      if (exit?.code === 0) session.fail("exit", "a failing exit code", "0");
      if (exit && log.tail().trim() === "") session.fail("log", "a message about the error", "no output");
    },
  ),
  ...Object.entries(DOUBTFUL).map(([name, [defect, check]]) =>
    onAttempt(
      { id: `ACL-AT-11/${name}`, clause: "acl-never-another-policy", twin, profile: { ...VALID, ...defect, name } },
      async (session, server) => {
        if (!server.process.exit) await check(session, server);
      },
    ),
  ),
  ...MODES.map(({ name, mode, stdio }) => {
    const quiet = { ...VALID, stdio, name: stdio ? "valid-stdio" : "valid" };
    return caseOf({ id: `ACL-AT-11/${name}`, clause: "acl-readable-file-warns", profile: quiet }, async (session) => {
      if (process.platform === "win32") session.skip("Windows has no file modes");
      await expectWarning(
        session,
        await session.start({ ...quiet, mode }),
        quiet,
        `the ACL file has mode ${mode.toString(8)}`,
      );
    });
  }),
];
