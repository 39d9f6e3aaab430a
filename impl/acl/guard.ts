/** Layer 2 of ACL 5: decides each call before its handler runs. */
import type { ClientPolicy } from "./acl-file.ts";
import { classify, type Demand } from "./classification.ts";
import { permits } from "./grants.ts";
import { log } from "./log.ts";
import type { Settings } from "./settings.ts";
import { aliasOf, withAlias } from "./subjects.ts";
import type { Arguments, Handler, Reply } from "./tools/tool.ts";

const NO_ROW = "this client has no row in the grant table, so no agent is within its reach";
const OUTSIDE_BOUNDARY = "a per_subject client reaches only its subject's own space, @me";

interface Refusal {
  unmet?: Demand;
  detail?: string;
}

function deny(tool: string, clientId: string, { unmet, detail }: Refusal): Reply {
  const fields = { tool, agent_id: unmet?.agent, required: unmet?.required, client_id: clientId, detail };
  log("WARNING", `ACL denial: ${JSON.stringify(fields)}`);
  return { ok: false, error: "permission_denied", ...fields };
}

function whyScopeWidened({ argument }: Demand, args: Arguments): string | undefined {
  if (argument === undefined) return undefined;
  if (args[argument] === undefined) return `no ${argument} was sent, so the call demands every agent`;
  if (typeof args[argument] !== "string") return `${argument} is not a string, so the call demands every agent`;
  return undefined;
}

function refusal(
  policy: ClientPolicy | undefined,
  alias: string | undefined,
  demands: Demand[],
  args: Arguments,
): Refusal | undefined {
  if (!policy) return demands.length > 0 ? { unmet: demands[0], detail: NO_ROW } : undefined;
  const outside = policy.perSubject && demands.find(({ agent }) => agent !== alias);
  if (outside) return { unmet: outside, detail: OUTSIDE_BOUNDARY };
  const unmet = demands.find(({ agent, required }) => !permits(policy.grants, agent, required));
  return unmet && { unmet, detail: whyScopeWidened(unmet, args) };
}

export function guard(
  tool: string,
  handler: Handler,
  policies: Map<string, ClientPolicy>,
  settings: Settings,
): Handler {
  return async (sent, { principal }) => {
    if (!principal) {
      log("ERROR", `a call to ${tool} reached dispatch with no principal`);
      return { ok: false, error: "permission_denied", tool, detail: "no principal was resolved" };
    }
    const { clientId } = principal;
    const demandsOf = classify(tool);
    if (!demandsOf) return deny(tool, clientId, { detail: "unclassified tool" });

    const policy = policies.get(clientId);
    const alias = policy?.perSubject ? aliasOf(principal) : undefined;
    const args = alias ? withAlias(sent, alias) : sent;
    const refused = refusal(policy, alias, demandsOf(args, settings), args);
    if (refused) return deny(tool, clientId, refused);

    const mayRead = (agent: string): boolean => !refusal(policy, alias, [{ agent, required: "read" }], args);
    const reply = await handler(args, { principal, mayRead });
    return alias ? { ...reply, resolved_agent_id: alias } : reply;
  };
}
