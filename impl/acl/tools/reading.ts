import * as z from "zod";
import type { Store } from "../store.ts";
import { ANY_AGENT, ONE_AGENT, type Reply, type Tool, tool } from "./tool.ts";

export function readingTools(store: Store): Tool[] {
  const page = { ...ANY_AGENT, limit: z.int().positive().default(100) };
  const search = { ...ONE_AGENT, query: z.string(), limit: z.int().positive().default(10) };

  function recall({ agent_id, query, limit }: { agent_id: string; query: string; limit: number }): Reply {
    const found = store.memories.of(agent_id).filter(({ content }) => content.includes(query));
    return { messages: found.slice(-limit).map(({ id, content }) => ({ ref: `mem:${id}`, content })) };
  }

  function contentAt(agent: string, ref: string): string | undefined {
    const [kind, id] = ref.split(":");
    if (kind === "ep") return store.episodes.find(agent, Number(id))?.summary;
    return kind === "mem" ? store.memories.find(agent, Number(id))?.content : undefined;
  }

  return [
    tool("recall", "reads", "Finds the memories that hold a text.", search, recall),
    tool("recall_with_context", "reads", "Finds memories for a conversation.", search, recall),
    tool("get_contents", "reads", "Gives rows by reference.", { ...ONE_AGENT, refs: z.array(z.string()) }, (args) => {
      const rows = args.refs.map((ref) => ({ ref, content: contentAt(args.agent_id, ref) }));
      return {
        items: rows.filter(({ content }) => content !== undefined),
        missing: rows.filter(({ content }) => content === undefined).map(({ ref }) => ref),
      };
    }),
    tool("get_profile", "reads", "Gives an agent's profile.", ONE_AGENT, ({ agent_id }) => ({
      profile: store.profiles.get(agent_id) ?? "",
    })),
    tool("list_memories", "reads", "Lists the latest memories.", page, ({ agent_id, limit }) => {
      const memories = store.memories.of(agent_id).slice(-limit);
      return { memories, count: memories.length };
    }),
    tool("list_episodes", "reads", "Lists the latest episodes.", page, ({ agent_id, limit }) => {
      const episodes = store.episodes.of(agent_id).slice(-limit);
      return { episodes, count: episodes.length };
    }),
    tool("get_recall_precision", "reads", "Gives an agent's recall precision.", ONE_AGENT, ({ agent_id }) => ({
      ok: true,
      precision: store.precisions.get(agent_id) ?? "balanced",
      overridden: store.precisions.has(agent_id),
    })),
  ];
}
