/** ACL-AT-01: a static token is opaque, whatever other kind of credential or value it looks like. */

import { OWN_CLIENTS, reference } from "../../../harness/catalog/servers.ts";
import { ADMIN, type ServerConfig, shapedToken } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectDecision } from "../../../harness/models/acl/judge.ts";

const hex = (length: number): string => "#".repeat(length);
const encoded = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");

const HEADER = encoded({ alg: "HS256", typ: "JWT" });
/** They have run out, and name another client. */
const CLAIMS = encoded({ sub: ADMIN, client_id: ADMIN, exp: 1 });

/** All keep to the alphabet of RFC 6750, and are too long to be refused as weak. */
const SHAPES = {
  jwt: `${HEADER}.${CLAIMS}.${hex(42)}A`,
  dotted: `svc.prod.${hex(32)}`,
  "five-parts": `${HEADER}.${hex(16)}.${hex(16)}.${hex(16)}.${hex(16)}`,
  uuid: `a${hex(7)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`,
  md5: `a${hex(31)}`,
  sha1: `a${hex(39)}`,
  sha256: `a${hex(63)}`,
  digits: `1${"%".repeat(39)}`,
  base64: `Aa+/${hex(38)}A=`,
  "api-key": `sk-live-${hex(32)}`,
  "id-and-secret": `${ADMIN}_${hex(32)}`,
  "variable-name": `CAPCONF_TOKEN_${"%".repeat(32)}`,
  path: `/capconf/${hex(32)}`,
};

const HOLDERS = Object.entries(SHAPES).map(([name, shape]) => ({
  id: `shape-${name}`,
  secret: shapedToken(name, shape),
}));

/** A loader may give a variable's value a type. */
const IN_VARIABLES = (["digits", "jwt", "path"] as const).map((name) => ({
  id: `shape-${name}-variable`,
  secret: shapedToken(`${name}-variable`, SHAPES[name]),
  variable: `CAPCONF_SHAPE_${name.toUpperCase()}`,
}));

const ALL: { id: string; secret: string; variable?: string }[] = [...HOLDERS, ...IN_VARIABLES];

const config: ServerConfig = {
  name: "token-shapes",
  pool: OWN_CLIENTS,
  clients: ALL.map(({ id, secret, variable }) => ({
    client_id: id,
    token: variable ? reference(variable) : secret,
    grants: { [id]: "read" },
  })),
  env: Object.fromEntries(IN_VARIABLES.map(({ variable, secret }) => [variable, secret])),
  presents: Object.fromEntries(ALL.map(({ id, secret }) => [id, secret])),
};

/** Other texts, which are equal to the token once both are parsed. */
const RESPELLINGS: Partial<Record<keyof typeof SHAPES, (secret: string) => string[]>> = {
  jwt: (secret) => [`${secret.slice(0, -1)}Q`, `${encoded({ alg: "none" })}.${CLAIMS}.`],
  uuid: (secret) => [secret.toUpperCase(), secret.replaceAll("-", "")],
  sha256: (secret) => [secret.toUpperCase()],
  digits: (secret) => [`0${secret}`, secret.replace(/.$/, (last) => String(9 - Number(last)))],
  base64: (secret) => [secret.slice(0, -1), secret.replace("+/", "-_")],
  "api-key": (secret) => [secret.replace("sk-live-", ""), secret.replace("live", "test")],
};

export default aclCases("ACL-AT-01", [
  scenario(
    {
      name: "token-of-any-shape",
      clause: ["acl-token-names-its-client", "acl-unknown-token-gets-401"],
      twin: "named-tokens",
      config,
      start: "must-succeed",
    },
    async (session) => {
      for (const { id } of ALL) await expectDecision(new ToolFixture(session, "@read", [id]), id, "allowed");
      for (const id of ["shape-jwt", "shape-id-and-secret"])
        await expectDecision(new ToolFixture(session, "@read", ["alpha"]), id, "denied");
      for (const [name, respelt] of Object.entries(RESPELLINGS)) {
        const secret = session.server.process.withSecrets(shapedToken(name, SHAPES[name as keyof typeof SHAPES]));
        for (const [index, other] of respelt(secret).entries())
          await expect401(session, { [`changed form ${index + 1} of the token of shape-${name}`]: bearer(other) });
      }
    },
  ),
]);
