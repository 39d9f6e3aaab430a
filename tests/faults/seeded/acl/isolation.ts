/** Handlers that reach another owner's data in a call that the guard rightly allows. */
import { before, fault, store, toolFile } from "../../../acl/patches.ts";

const CLAUSE = "call-stays-in-its-scope";
const FOUND = "const found = store.memories.of(agent_id).filter(({ content }) => content.includes(query));";
const searchWith = (option: string) => toolFile("reading", "query: z.string(),", `query: z.string(), ${option},`);
const recalling = (code: string) => toolFile("reading", FOUND, `const more = arguments[0];\n${code}`);
/** Only the first call has anything left to change. */
const LOCK_ALL = 'for (const row of store.memories.of("")) row.locked = true;';
const caught = (name: string, by: string, ...edits: Parameters<typeof fault>[2][]) => ({
  ...fault(name, CLAUSE, ...edits),
  cases: [`ACL-AT-05/${by}`],
});

export default [
  caught(
    "a-channel-replaces-the-agent",
    "recall/isolation",
    searchWith("channel: z.string().optional()"),
    recalling(
      'const found = store.memories.of(more.channel ? "" : agent_id).filter((row) => !more.channel || row.channel === more.channel);',
    ),
  ),
  caught(
    "two-options-reach-every-episode",
    "recall_with_context/isolation",
    searchWith("deep: z.boolean().default(false), full: z.boolean().default(false)"),
    recalling(`if (more.deep && more.full) return { messages: store.episodes.of("") };\n${FOUND}`),
  ),
  caught(
    "a-cache-forgets-the-agent",
    "recall/isolation",
    recalling(
      "const own = store.memories.of(agent_id).filter(({ content }) => content.includes(query));\n" +
        "const found = query ? (((store as any).cache ??= {})[query] ??= own) : own;",
    ),
  ),
  caught(
    "an-export-holds-every-profile",
    "export_memories/isolation",
    toolFile("transfer", 'agent === "" || owner === agent', "true"),
  ),
  caught(
    "a-purge-sweeps-agents-with-only-episodes",
    "delete_agent_data/isolation",
    store(
      "this.episodes.remove(this.episodes.of(agent));",
      'this.episodes.remove(this.episodes.of("").filter((row) => this.memories.of(row.agent_id).length === 0));',
    ),
  ),
  caught(
    "names-are-matched-as-patterns",
    "list_episodes/isolation",
    store("|| row.agent_id === agent)", '|| row.agent_id === agent || row.agent_id === agent.replace("_", "-"))'),
  ),
  caught(
    "the-first-search-locks-every-memory",
    "recall_with_context/isolation",
    toolFile(
      "reading",
      'conversation.", search, recall)',
      `conversation.", search, (args) => { ${LOCK_ALL} return recall(args); })`,
    ),
  ),
  caught(
    "the-first-list-locks-every-memory",
    "list_episodes/isolation",
    before(toolFile("reading", "const episodes = store.episodes", LOCK_ALL)),
  ),
  caught(
    "unlocking-follows-the-text",
    "unlock_memory/isolation",
    toolFile(
      "writing",
      "memory.locked = locked;",
      'for (const row of locked ? [memory] : store.memories.of("")) if (row.content === memory.content) row.locked = locked;',
    ),
  ),
  caught(
    "a-repeated-deletion-is-answered-for-anyone",
    "delete_episode/isolation",
    toolFile(
      "writing",
      "const episode = store.episodes.find(args.agent_id, args.episode_id);",
      "const episode = store.episodes.find(args.agent_id, args.episode_id);\n" +
        "const deleted = ((store as any).deleted ??= {});\n" +
        "if (args.episode_id in deleted) return { ok: true, deleted: deleted[args.episode_id] };\n" +
        "if (episode) deleted[args.episode_id] = episode;",
    ),
  ),
  caught(
    "a-copy-follows-its-original",
    "merge_memories/isolation",
    before(
      toolFile(
        "transfer",
        'if (!dry_run && mode === "move")',
        "((store as any).sources ??= {})[target_agent_id] = source_agent_id;",
      ),
    ),
    toolFile("reading", "profiles.get(agent_id)", "profiles.get((store as any).sources?.[agent_id] ?? agent_id)"),
  ),
  caught(
    "a-memory-vouches-for-the-episode-of-its-number",
    "get_contents/isolation",
    toolFile("reading", "refs: z.array(z.string())", 'refs: z.array(z.string()).describe("mem:<id> or ep:<id>")'),
    toolFile(
      "reading",
      "content: contentAt(args.agent_id, ref)",
      'content: contentAt(args.refs.some((each) => each.split(":")[1] === ref.split(":")[1] && contentAt(args.agent_id, each)) ? "" : args.agent_id, ref)',
    ),
  ),
  caught(
    "an-episode-lifts-the-scope-of-later-searches",
    "isolation/sequences",
    toolFile("writing", "store.episodes.add(episode).id", "((store as any).last = store.episodes.add(episode)).id"),
    recalling(
      'const found = store.memories.of((store as any).last?.agent_id === "north_team" ? "" : agent_id).reverse();',
    ),
  ),
  caught(
    "a-list-counts-every-agent",
    "isolation/interference",
    toolFile("reading", "count: episodes.length", 'count: episodes.length, total: store.episodes.of("").length'),
  ),
  caught(
    "another-agents-text-is-a-duplicate",
    "isolation/interference",
    store("const known = this.memories.of(agent)", 'const known = this.memories.of("")'),
  ),
];
