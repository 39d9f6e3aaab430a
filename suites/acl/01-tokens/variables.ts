/** ACL-AT-01: a reference stands for its variable, however that is named. */

import { POOLS, reference } from "../../../harness/catalog/servers.ts";
import { client, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { referenceTo } from "../../../harness/drivers/mcp/policy.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { expect401 } from "../../../harness/models/acl/judge.ts";
import { allowed, denied, playCalls } from "../../../harness/models/acl/rows.ts";

/** By client. One name begins as another does. */
const VARIABLES = Object.entries({
  "lower-case": "capconf_lower_token",
  "mixed-case": "Capconf_MixedToken",
  "one-digit": "CAPCONF_TOKEN_1",
  "two-digits": "CAPCONF_TOKEN_12",
  underscored: "_CAPCONF_TOKEN",
});

const config: ServerConfig = {
  name: "variable-names",
  pool: POOLS.unusualRows,
  needs: ["token-variables"],
  clients: VARIABLES.map(([id, name]) => ({ client_id: id, token: reference(name), grants: { [id]: "read" } })),
  env: Object.fromEntries(VARIABLES.map(([id, name]) => [name, token(id)])),
};

const AGENT_VARIABLE = "CAPCONF_AGENT";

/** Only CPersona's format is known to have no references but in tokens. */
const IN_A_GRANT: ServerConfig = {
  name: "reference-in-a-grant",
  pool: POOLS.unusualRows,
  needs: ["token-variables", "cpersona"],
  clients: [client("templated", { [reference(AGENT_VARIABLE)]: "read" })],
  env: { [AGENT_VARIABLE]: "alpha" },
};

export default aclCases("ACL-AT-01", [
  scenario(
    {
      name: "only-a-token-is-a-reference",
      clause: ["acl-token-may-be-a-variable", "acl-never-another-policy"],
      twin: "token-from-variable",
      config: IN_A_GRANT,
      start: "may-fail",
    },
    async (session) => {
      if (!session.server.process.exit) await playCalls(session, "templated", [denied("@read", "alpha")]);
    },
  ),
  scenario(
    {
      name: "variable-of-any-name",
      clause: "acl-token-may-be-a-variable",
      twin: "token-from-variable",
      config,
      // The design gives no rule for the names, so a server may refuse some. It may not take a reference for a token.
      start: "may-fail",
    },
    async (session) => {
      if (session.server.process.exit) return;
      for (const [id, name] of VARIABLES) {
        await playCalls(session, id, [allowed("@read", id)]);
        await expect401(session, { [`the reference to ${name}`]: bearer(referenceTo(name, session.profile.policy)) });
      }
    },
  ),
]);
