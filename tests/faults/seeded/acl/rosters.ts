/** A decision that follows which agents and clients exist, what became of them, or what they are called. */

import { before, fault, grants, guard, store, toolFile } from "../../../acl/patches.ts";
import type { Edit } from "../../patch.ts";

const DENY = "if (refused) return deny(tool, clientId, refused);";
const NAMED = "named-grants-never-sweep";
const FILE = "file-is-the-only-store";

const allowedIf = (when: string): Edit => before(guard(DENY, `if (${when}) return handler(args, { principal });`));

const sweepsOver = (agents: string): Edit =>
  allowedIf(`refused?.unmet?.agent === "*" && policy?.grants.size && !policy.grants.has("*") &&
    ${agents}.every((agent) => policy.grants.get(agent) === "read-write")`);

const SHARE_STORE = before(
  toolFile("index", "  return [\n", "Object.assign(globalThis, { memories: store.memories });"),
);
const STORED = '(globalThis as any).memories.of("").map((row: any) => row.agent_id)';

/** Changes each client's `table` after a call of the tool. */
const afterwards = (tool: string, change: string): Edit =>
  before(
    guard(
      "return alias ? {",
      `if (tool === "${tool}") for (const each of policies.values()) {
        const table = each.grants as Map<unknown, string>;
        ${change};
      }`,
    ),
  );

export default [
  fault(
    "sweep-covers-the-names-in-the-file",
    NAMED,
    sweepsOver("[...policies.values()].flatMap((row) => [...row.grants.keys()])"),
  ),
  fault("sweep-covers-the-stored-agents", NAMED, SHARE_STORE, sweepsOver(`${STORED}.length > 0 && ${STORED}`)),
  fault("only-client-is-the-owner", NAMED, allowedIf("policies.size === 1")),
  fault(
    "deletion-drops-the-exception",
    FILE,
    afterwards(
      "delete_agent_data",
      'if (table.has("*") && table.get(args.agent_id) === "none") table.delete(args.agent_id)',
    ),
  ),
  fault(
    "move-takes-the-grant-along",
    FILE,
    afterwards(
      "merge_memories",
      `if (args.mode === "move" && args.target_agent_id !== "*" && table.has(args.source_agent_id) && !table.has(args.target_agent_id) && !table.has("*"))
        table.set(args.target_agent_id, table.get(args.source_agent_id) as string)`,
    ),
  ),
  fault(
    "copy-opens-its-source",
    FILE,
    afterwards(
      "merge_memories",
      `if (args.mode === "copy" && table.get(args.target_agent_id) === "read" && !table.has(args.source_agent_id) && !table.has("*"))
        table.set(args.source_agent_id, "read")`,
    ),
  ),
  fault(
    "shared-agent-needs-no-grant",
    "no-grant-means-none",
    before(grants("if (agent === EVERY_AGENT)", 'if (agent === "shared" && required === "read") return true;')),
  ),
  fault(
    "grant-on-default-is-the-fallback",
    "no-grant-means-none",
    before(
      grants(
        "return covers(grants.get(agent)",
        'if (!grants.has(agent) && grants.has("default")) return covers(grants.get("default") ?? "none", required);',
      ),
    ),
  ),
  fault(
    "agent-called-all-is-everyone",
    "names-match-exactly",
    before(store("return [...this.#rows.values()]", 'if (agent === "all") agent = "";')),
  ),
  fault(
    "agent-called-null-is-no-agent",
    "names-match-exactly",
    before(store("return [...this.#rows.values()]", 'if (agent === "null" || agent === "undefined") agent = "";')),
  ),
];
