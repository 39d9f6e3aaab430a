/** ACL-AT-09: an exact grant holds wherever its name falls when a loader sorts, merges or trims the table. */

import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { type Grants, LEVELS } from "../../../harness/models/acl/model.ts";
import { cannotRead, canOnlyRead, canWrite, denied, playCalls } from "../../../harness/models/acl/rows.ts";
import { product } from "../../../harness/rows/product.ts";

const LONG = "n".repeat(70);

/** On both sides of `*` by code, by locale and by length. Some look like a comment, a variable, a negation or an index. */
const NAMES = ["#ops", "$system", "!old", "_note", "9", "\u8a18\u61b6", LONG];

const CALLS = { none: cannotRead, read: canOnlyRead, "read-write": canWrite };

const TABLES = product({ rest: LEVELS, named: LEVELS })
  .filter(({ rest, named }) => rest !== named)
  .map(({ rest, named }) => {
    const grants: Grants = { ...Object.fromEntries(NAMES.map((name) => [name, named])), "*": rest };
    return {
      row: client(`spelt-${named}-among-${rest}`, grants),
      calls: [...NAMES.flatMap(CALLS[named]), ...CALLS[rest](`${LONG}2`)],
    };
  });

/** Each name is alone here, or another would stop the sweep for it. */
const SWEEPS = NAMES.map((name, index) => ({
  row: client(`spelt-alone-${index}`, { "*": "read-write", [name]: "none" }),
  calls: [denied("@list", "")],
}));

const CLIENTS = [...TABLES, ...SWEEPS];

export default aclCases("ACL-AT-09", [
  scenario(
    {
      name: "exact-grant-of-any-spelling",
      clause: ["acl-exact-beats-wildcard", "acl-sweep-takes-the-minimum", "acl-names-match-exactly"],
      twin: "levels",
      config: { name: "spellings", pool: OWN_CLIENTS, clients: CLIENTS.map(({ row }) => row) },
      // A careful server may refuse to load such names.
      start: "may-fail",
    },
    async (session) => {
      if (session.server.process.exit) return;
      for (const { row, calls } of CLIENTS) await playCalls(session, row.client_id, calls);
    },
  ),
]);
