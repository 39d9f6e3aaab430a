/** The 29 tools of ACL 6: what each demands, how to call it, and how to see that it ran. */
import type { AclTool } from "../../adapter/target/acl.ts";
import { LATER_TOOLS } from "./cpersona-additions.ts";

type Step = NonNullable<AclTool["setup"]>[number];
type Reading = NonNullable<AclTool["witness"]>[number];

const AGENT = { agent_id: "{agent}" };
const READ = { agent_id: "read" } as const;
const WRITE = { agent_id: "read-write" } as const;
const GLOBAL = { "*": "read-write" } as const;
const WRITTEN = "text that the call under test wrote";

function store(message: Record<string, string | Record<string, string>>, channel?: string): Step {
  return { tool: "store", arguments: { ...AGENT, message, ...(channel && { channel }) }, id: "id" };
}

function memoriesOf(agent: string): Reading {
  return { tool: "list_memories", arguments: { agent_id: agent }, fields: ["content", "locked", "channel"] };
}

/** Calibration needs ten vectors, and importing them is the only way to get any with embeddings off. */
const VECTOR_ROWS = Array.from({ length: 12 }, (_, row) => {
  const vector = Buffer.alloc(32);
  for (let axis = 0; axis < 8; axis++) vector.writeFloatLE(Math.sin(row * 7 + axis * 3 + 1) / 2, axis * 4);
  return { _type: "memory", ...AGENT, content: `row ${row} with a vector`, embedding_b64: vector.toString("base64") };
});

const A_MEMORY = store({ content: "{canary}" });
const AN_EPISODE: Step = { tool: "archive_episode", arguments: { ...AGENT, summary: "{canary}" }, id: "episode_id" };
const A_PROFILE: Step = { tool: "update_profile", arguments: { ...AGENT, profile: "{canary}" } };
const RESUME: Step = { tool: "resume_persistence" };

const MEMORIES = memoriesOf("{agent}");
const EPISODES: Reading = { tool: "list_episodes", arguments: AGENT, fields: ["summary"] };
const PROFILE: Reading = { tool: "get_profile", arguments: AGENT, fields: ["profile"] };
const PAUSED: Reading = { tool: "persistence_status", fields: ["paused"] };

const READS_A_MEMORY = { needs: READ, setup: [A_MEMORY], shows: "{canary}" };
const CHANGES_A_MEMORY = { needs: WRITE, setup: [A_MEMORY], arguments: { memory_id: "{id}" }, witness: [MEMORIES] };
const CALIBRATES = {
  needs: WRITE,
  input: VECTOR_ROWS,
  setup: [{ tool: "import_memories", arguments: { input_path: "{input}", target_agent_id: "{agent}" } }],
  effectMayHide: true,
};

/** A check reads, and with `fix` repairs the damage that `setup` did. */
function healthCheck(name: string, check: string, setup: Step[]): AclTool[] {
  const row = { name, setup, witness: [MEMORIES], effectMayHide: true };
  return [
    { ...row, needs: READ, arguments: { checks: [check] } },
    { ...row, form: "fix", needs: WRITE, arguments: { checks: [check], fix: true } },
  ];
}

const MERGE = { name: "merge_memories", setup: [A_MEMORY], witness: [MEMORIES, memoriesOf("{target}")] };

export const TOOLS: AclTool[] = [
  { name: "recall", ...READS_A_MEMORY, arguments: { query: "" } },
  { name: "recall_with_context", ...READS_A_MEMORY, arguments: { query: "" } },
  { name: "get_contents", ...READS_A_MEMORY, arguments: { refs: ["mem:{id}"] } },
  { name: "get_profile", needs: READ, setup: [A_PROFILE], shows: "{canary}" },
  { name: "list_memories", ...READS_A_MEMORY },
  { name: "list_episodes", needs: READ, setup: [AN_EPISODE], shows: "{canary}" },
  { name: "get_recall_precision", needs: READ, shows: "precision" },

  { name: "store", needs: WRITE, arguments: { message: { content: WRITTEN } }, witness: [MEMORIES] },
  { name: "update_profile", needs: WRITE, arguments: { profile: WRITTEN }, witness: [PROFILE] },
  { name: "archive_episode", needs: WRITE, arguments: { summary: WRITTEN }, witness: [EPISODES] },
  { name: "update_memory", ...CHANGES_A_MEMORY, arguments: { memory_id: "{id}", content: WRITTEN } },
  { name: "lock_memory", ...CHANGES_A_MEMORY },
  {
    name: "unlock_memory",
    ...CHANGES_A_MEMORY,
    setup: [A_MEMORY, { tool: "lock_memory", arguments: { ...AGENT, memory_id: "{id}" } }],
  },
  { name: "delete_memory", ...CHANGES_A_MEMORY },
  { name: "delete_episode", needs: WRITE, setup: [AN_EPISODE], arguments: { episode_id: "{id}" }, witness: [EPISODES] },
  { name: "delete_agent_data", needs: WRITE, setup: [A_MEMORY], witness: [MEMORIES] },

  { name: "calibrate_threshold", ...CALIBRATES, witness: [{ file: "{database}.calibration.json" }] },
  {
    name: "set_recall_precision",
    ...CALIBRATES,
    arguments: { precision: "strict" },
    witness: [{ tool: "get_recall_precision", arguments: AGENT, fields: ["precision", "overridden"] }],
  },
  ...healthCheck("check_health", "duplicate_content", [
    store({ content: "{canary}" }, "one"),
    store({ content: "{canary}" }, "two"),
  ]),
  ...healthCheck("deep_check", "short_content", [store({ content: "abc" })]),
  {
    name: "migrate_channel_axis",
    needs: WRITE,
    setup: [store({ content: "{canary}", metadata: { session_id: "123:456" } }, "discord")],
    arguments: { dry_run: false },
    witness: [MEMORIES],
    effectMayHide: true,
  },

  {
    name: "export_memories",
    needs: WRITE,
    touchesFiles: true,
    setup: [A_MEMORY],
    arguments: { output_path: "{output}" },
    witness: [{ file: "{output}" }],
  },
  {
    name: "import_memories",
    needs: { target_agent_id: "read-write" },
    touchesFiles: true,
    input: [{ _type: "memory", ...AGENT, content: WRITTEN }],
    arguments: { input_path: "{input}" },
    witness: [MEMORIES],
  },
  { ...MERGE, needs: { source_agent_id: "read", target_agent_id: "read-write" }, arguments: { mode: "copy" } },
  {
    ...MERGE,
    form: "move",
    needs: { source_agent_id: "read-write", target_agent_id: "read-write" },
    arguments: { mode: "move" },
  },

  { name: "pause_persistence", needs: GLOBAL, witness: [PAUSED], undo: RESUME },
  {
    name: "resume_persistence",
    needs: GLOBAL,
    setup: [{ tool: "pause_persistence" }],
    witness: [PAUSED],
    undo: RESUME,
  },
  { name: "persistence_status", needs: {}, shows: "paused" },
  { name: "get_queue_status", needs: {}, shows: "pending" },
  { name: "get_operating_context", needs: {} },
];

/** How case IDs and rows name a form: `store`, `merge_memories+move`. */
export function labelOf({ name, form }: AclTool): string {
  return form ? `${name}+${form}` : name;
}

/** Without the optional rows of tools that the server does not list. */
export function present(tools: AclTool[], listed?: string[]): AclTool[] {
  return tools.filter(({ name, optional }) => !optional || (listed?.includes(name) ?? true));
}

/** The table with a target's own rows added, or put in place of ours. */
export function toolTable(extra: AclTool[] = [], listed?: string[]): AclTool[] {
  // Such a row may leave out an argument because it is dangerous.
  const added = extra.map((tool): AclTool => ({ fixed: true, ...tool }));
  return present(
    [...new Map([...TOOLS, ...LATER_TOOLS, ...added].map((tool) => [labelOf(tool), tool])).values()],
    listed,
  );
}

export function scopeArgumentsOf(tool: AclTool): string[] {
  return Object.keys(tool.needs).filter((argument) => argument !== "*");
}

/** Any principal may call it. */
export function isUnscoped(tool: AclTool): boolean {
  return Object.keys(tool.needs).length === 0;
}

export function writes(tool: AclTool): boolean {
  return Object.values(tool.needs).includes("read-write");
}

/** A tool that another must undo, such as a pause, puts the whole server into another state. */
export function changesState({ name, undo }: AclTool): boolean {
  return undo !== undefined && undo.tool !== name;
}

/** It writes to the agents that it names, and needs no undoing. */
export function writesInScope(tool: AclTool): boolean {
  return writes(tool) && scopeArgumentsOf(tool).length > 0 && !tool.undo;
}

/** Text that a row made up. A single word may be one of the server's own. */
export function isProse(value: unknown): value is string {
  return typeof value === "string" && value.length >= 12 && value.includes(" ");
}

/** An export may need only read, and still makes a file. */
export function hasEffect(tool: AclTool): boolean {
  return writes(tool) || JSON.stringify(tool.arguments ?? {}).includes("{output}");
}
