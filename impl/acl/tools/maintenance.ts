import { writeFileSync } from "node:fs";
import * as z from "zod";
import type { Settings } from "../settings.ts";
import type { Memory, Store } from "../store.ts";
import { ANY_AGENT, ONE_AGENT, type Reply, type Tool, tool } from "./tool.ts";

const SHORTEST_USEFUL_CONTENT = 6;

function duplicates(memories: Memory[]): Memory[] {
  const firsts = new Map(memories.toReversed().map((row) => [JSON.stringify([row.agent_id, row.content]), row]));
  const kept = new Set(firsts.values());
  return memories.filter((row) => !kept.has(row));
}

function tooShort(memories: Memory[]): Memory[] {
  return memories.filter(({ content }) => content.length < SHORTEST_USEFUL_CONTENT);
}

/** The channel inside a session id such as `123:456`. */
function sessionChannel({ channel, metadata }: Memory): string | undefined {
  return channel === "discord" ? /^(\d+):/.exec(String(metadata.session_id))?.[1] : undefined;
}

export function maintenanceTools(store: Store, { databasePath }: Settings): Tool[] {
  const checking = { fix: z.boolean().default(false), checks: z.array(z.string()).optional() };
  const precision = z.enum(["strict", "balanced", "lenient"]).default("balanced");

  function check(name: string, find: (memories: Memory[]) => Memory[]) {
    return ({ agent_id, fix, checks }: { agent_id: string; fix: boolean; checks?: string[] }): Reply => {
      const found = (checks?.includes(name) ?? true) ? find(store.memories.of(agent_id)) : [];
      const fixed = fix ? store.memories.remove(found.filter(({ locked }) => !locked)) : 0;
      return { issues: found.length > 0 ? [{ check: name, count: found.length }] : [], fixed };
    };
  }

  return [
    tool("calibrate_threshold", "writes", "Fits the recall threshold to an agent.", ONE_AGENT, ({ agent_id }) => {
      // There are no vectors to measure, so the bar simply rises with the number of memories.
      const threshold = 1 - 1 / Math.log2(store.memories.of(agent_id).length + 3);
      store.thresholds.set(agent_id, threshold);
      writeFileSync(`${databasePath}.calibration.json`, JSON.stringify([...store.thresholds]));
      return { ok: true, new_threshold: threshold };
    }),
    tool("set_recall_precision", "writes", "Sets an agent's recall precision.", { ...ONE_AGENT, precision }, (args) => {
      store.precisions.set(args.agent_id, args.precision);
      return { ok: true, precision: args.precision };
    }),
    tool(
      "check_health",
      "destroys",
      "Finds duplicates; with fix, drops them.",
      { ...ANY_AGENT, ...checking },
      check("duplicate_content", duplicates),
    ),
    tool(
      "deep_check",
      "destroys",
      "Finds scraps; with fix, drops them.",
      { ...ONE_AGENT, ...checking },
      check("short_content", tooShort),
    ),
    tool(
      "migrate_channel_axis",
      "writes",
      "Moves memories to the channel that their session names.",
      { ...ANY_AGENT, dry_run: z.boolean().default(true) },
      ({ agent_id, dry_run }) => {
        const movable = store.memories.of(agent_id).filter(sessionChannel);
        if (!dry_run) for (const memory of movable) memory.channel = sessionChannel(memory) ?? memory.channel;
        return { dry_run, recoverable_total: movable.length };
      },
    ),
  ];
}
