import * as z from "zod";
import type { Memory, Store } from "../store.ts";
import { ANY_AGENT, failure, ONE_AGENT, type Reply, type Tool, tool } from "./tool.ts";

export function writingTools(store: Store): Tool[] {
  const oneMemory = { ...ANY_AGENT, memory_id: z.int() };
  const message = z.object({ content: z.string().min(1), metadata: z.record(z.string(), z.unknown()).optional() });

  type Address = { agent_id: string; memory_id: number };

  function setLocked({ agent_id, memory_id }: Address, locked: boolean): Reply {
    const memory = store.memories.find(agent_id, memory_id);
    if (!memory) return failure(`the agent has no memory ${memory_id}`);
    memory.locked = locked;
    return { ok: true };
  }

  function change({ agent_id, memory_id }: Address, apply: (memory: Memory) => unknown): Reply {
    const memory = store.memories.find(agent_id, memory_id);
    if (!memory || memory.locked) return failure(`the agent has no unlocked memory ${memory_id}`);
    apply(memory);
    return { ok: true };
  }

  return [
    tool("store", "writes", "Keeps a memory.", { ...ONE_AGENT, message, channel: z.string().optional() }, (args) => {
      const memory = store.remember(args.agent_id, args.message.content, args.channel, args.message.metadata);
      return { ok: true, result: memory ? "stored" : "skipped", id: memory?.id };
    }),
    tool("update_profile", "writes", "Replaces a profile.", { ...ONE_AGENT, profile: z.string() }, (args) => {
      store.profiles.set(args.agent_id, args.profile);
      return { ok: true };
    }),
    tool("archive_episode", "writes", "Keeps an episode.", { ...ONE_AGENT, summary: z.string() }, (episode) => ({
      ok: true,
      episode_id: store.episodes.add(episode).id,
    })),
    tool("update_memory", "writes", "Rewrites a memory.", { ...oneMemory, content: z.string() }, (args) =>
      change(args, (memory) => Object.assign(memory, { content: args.content })),
    ),
    tool("lock_memory", "writes", "Protects a memory from change.", oneMemory, (args) => setLocked(args, true)),
    tool("unlock_memory", "writes", "Lets a memory change again.", oneMemory, (args) => setLocked(args, false)),
    tool("delete_memory", "destroys", "Deletes a memory.", oneMemory, (args) =>
      change(args, (memory) => store.memories.remove([memory])),
    ),
    tool("delete_episode", "destroys", "Deletes an episode.", { ...ANY_AGENT, episode_id: z.int() }, (args) => {
      const episode = store.episodes.find(args.agent_id, args.episode_id);
      if (!episode) return failure(`the agent has no episode ${args.episode_id}`);
      store.episodes.remove([episode]);
      return { ok: true };
    }),
    tool("delete_agent_data", "destroys", "Deletes all that an agent has.", ONE_AGENT, ({ agent_id }) => {
      store.forget(agent_id);
      return { ok: true };
    }),
  ];
}
