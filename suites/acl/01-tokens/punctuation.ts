/** ACL-AT-01: a token keeps the characters to which a substitution, a format or a parser would give a meaning. */

import { OTHER_VARIABLE, POOLS, reference } from "../../../harness/catalog/servers.ts";
import { type ClientRow, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectDecision } from "../../../harness/models/acl/judge.ts";

const OTHER_VALUE = "other";

/** The ending of a token, and what a careless server would make of it. */
const ENDINGS: Record<string, [written: string, mangled: string]> = {
  dollars: ["$$", "$"],
  group: ["$&$1$'", ""],
  backslashes: ["\\\\n", "\\n"],
  escape: ["\\u0041", "A"],
  percent: ["%41%%", "A%"],
  quotes: [`'"`, ""],
  comment: ["#a", ""],
  slashes: ["/*a*///b", ""],
  list: [",a;b", ""],
  pair: [":a=b==", ""],
  shell: [`$${OTHER_VARIABLE}`, OTHER_VALUE],
  reference: [reference(OTHER_VARIABLE), OTHER_VALUE],
};

interface Holder {
  id: string;
  secret: string;
  mangled: string;
  variable?: string;
}

const HOLDERS: Holder[] = Object.entries(ENDINGS).flatMap(([name, [written, mangled]]) => {
  const holder = (id: string): Holder => ({ id, secret: token(id) + written, mangled: token(id) + mangled });
  const throughVariable = { ...holder(`${name}-variable`), variable: `CAPCONF_${name.toUpperCase()}_TOKEN` };
  // In the file itself, a server may take part of a token for a reference.
  return written.includes(OTHER_VARIABLE) ? [throughVariable] : [throughVariable, holder(`${name}-literal`)];
});

/** It has each of those characters, in an order that means nothing. */
const ALPHABET = { id: "alphabet", secret: `${token("alphabet")}&}{#*,/;:='"%\\_$` };

function rowOf({ id, secret, variable }: Omit<Holder, "mangled">): ClientRow {
  return { client_id: id, token: variable ? reference(variable) : secret, grants: { [id]: "read" } };
}

const config: ServerConfig = {
  name: "token-punctuation",
  pool: POOLS.unusualRows,
  needs: ["token-variables"],
  clients: [ALPHABET, ...HOLDERS].map(rowOf),
  env: {
    [OTHER_VARIABLE]: OTHER_VALUE,
    ...Object.fromEntries(HOLDERS.flatMap(({ variable, secret }) => (variable ? [[variable, secret]] : []))),
  },
  presents: Object.fromEntries([ALPHABET, ...HOLDERS].map(({ id, secret }) => [id, secret])),
};

export default aclCases("ACL-AT-01", [
  scenario(
    {
      name: "punctuation-is-kept",
      clause: ["acl-token-may-be-a-variable", "acl-token-names-its-client"],
      twin: "token-from-variable",
      config,
      start: "may-fail",
    },
    // The design names no alphabet, so a server may keep to that of RFC 6750, in its file or in the header.
    async (session) => {
      if (session.server.process.exit) return;
      const readOwn = (id: string): ToolFixture => new ToolFixture(session, "@read", [id]);
      const takesPunctuation = (await readOwn(ALPHABET.id).call(ALPHABET.id)).text !== "HTTP 401";
      // A file with its own syntax for variables may have its own escapes in a literal.
      const holders = HOLDERS.filter(({ variable }) => variable || !session.profile.policy?.variable);
      for (const { id, mangled } of holders) {
        if (takesPunctuation) await expectDecision(readOwn(id), id, "allowed");
        await expect401(session, { [`a changed form of the token of ${id}`]: bearer(mangled) });
      }
    },
  ),
]);
