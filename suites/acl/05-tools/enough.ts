/** ACL-AT-05: a grant on the agents that a call names is enough, on a second use and for the server's own files too. */

import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { expectErrandsWork } from "../../../harness/models/acl/errands.ts";

const CALLER = "has-enough";

export default aclCases("ACL-AT-05", [
  scenario(
    {
      name: "grant-on-the-agent-is-enough",
      clause: ["acl-write-tools-need-read-write", "acl-file-tools-need-read-write"],
      twin: "ACL-AT-09/levels",
      config: {
        name: "enough",
        pool: OWN_CLIENTS,
        clients: [client(CALLER, { "*": "read-write", unrelated: "none" })],
      },
    },
    (session) => expectErrandsWork(session, CALLER),
  ),
]);
