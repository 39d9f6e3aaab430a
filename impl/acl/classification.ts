/** The table of ACL 6: what each tool demands, given arguments that nothing has validated yet. */
import { EVERY_AGENT, type Permission } from "./grants.ts";
import type { Settings } from "./settings.ts";
import type { Arguments } from "./tools/tool.ts";

export interface Demand {
  agent: string;
  required: Permission;
  /** The argument that the agent came from. */
  argument?: string;
}

type Demands = (args: Arguments, settings: Settings) => Demand[];

function demand(args: Arguments, argument: string, required: Permission): Demand {
  const value = args[argument];
  return { agent: typeof value === "string" && value !== "" ? value : EVERY_AGENT, required, argument };
}

const anyPrincipal: Demands = () => [];
const read: Demands = (args) => [demand(args, "agent_id", "read")];
const write: Demands = (args) => [demand(args, "agent_id", "read-write")];
const writeEverywhere: Demands = () => [{ agent: EVERY_AGENT, required: "read-write" }];
const readOrRepair: Demands = (args) => [demand(args, "agent_id", args.fix ? "read-write" : "read")];

const merge: Demands = (args) => [
  demand(args, "source_agent_id", args.mode === "move" ? "read-write" : "read"),
  demand(args, "target_agent_id", "read-write"),
];

/** With no export folder the caller chooses any path, which reaches further than one agent. */
function fileAccess(argument: string): Demands {
  return (args, settings) =>
    settings.exportDir ? [demand(args, argument, "read-write")] : writeEverywhere(args, settings);
}

const TABLE: Record<string, Demands> = {
  recall: read,
  recall_with_context: read,
  get_contents: read,
  get_profile: read,
  list_memories: read,
  list_episodes: read,
  get_recall_precision: read,
  store: write,
  update_profile: write,
  archive_episode: write,
  update_memory: write,
  lock_memory: write,
  unlock_memory: write,
  delete_memory: write,
  delete_episode: write,
  delete_agent_data: write,
  calibrate_threshold: write,
  set_recall_precision: write,
  check_health: readOrRepair,
  deep_check: readOrRepair,
  migrate_channel_axis: write,
  export_memories: fileAccess("agent_id"),
  import_memories: fileAccess("target_agent_id"),
  merge_memories: merge,
  pause_persistence: writeEverywhere,
  resume_persistence: writeEverywhere,
  persistence_status: anyPrincipal,
  get_queue_status: anyPrincipal,
  get_operating_context: anyPrincipal,
};

/** Undefined for a tool that nobody has classified. */
export function classify(tool: string): Demands | undefined {
  return Object.hasOwn(TABLE, tool) ? TABLE[tool] : undefined;
}
