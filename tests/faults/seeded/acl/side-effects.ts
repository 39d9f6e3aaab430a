/** An allowed call also changes, or draws on, a setting or a record of an agent that it may not write. */

import { before, fault, store, toolFile } from "../../../acl/patches.ts";
import type { Edit } from "../../patch.ts";

const CONFINED = "call-stays-in-its-scope";

const onCopy = (code: string): Edit =>
  before(toolFile("transfer", "if (!dry_run) restore(store, linesOf(", `if (!dry_run && mode === "copy") { ${code} }`));
const onPrecision = (code: string): Edit => before(toolFile("maintenance", "store.precisions.set(", code));
const onForget = (code: string): Edit => before(store("this.memories.remove(this.memories.of(agent));", code));

export default [
  fault(
    "copy-gives-a-source-the-missing-profile",
    CONFINED,
    onCopy(`const profile = store.profiles.get(target_agent_id);
    if (profile && !store.profiles.has(source_agent_id)) store.profiles.set(source_agent_id, profile);`),
  ),
  fault(
    "precision-becomes-the-default",
    CONFINED,
    onPrecision('store.precisions.set("", args.precision);'),
    toolFile(
      "reading",
      'store.precisions.get(agent_id) ?? "balanced"',
      'store.precisions.get(agent_id) ?? store.precisions.get("") ?? "balanced"',
    ),
  ),
  fault(
    "deletion-sweeps-precisions-without-memories",
    CONFINED,
    onForget(
      `for (const owner of this.precisions.keys()) if (this.memories.of(owner).length === 0) this.precisions.delete(owner);`,
    ),
  ),
  fault(
    "paused-writes-go-to-the-last-writer",
    CONFINED,
    before(toolFile("index", "function unlessPaused(", "const held: [Tool, Record<string, unknown>][] = [];")),
    toolFile(
      "index",
      'handler: async (args, caller) => (store.paused ? { ok: true, result: "skipped" } : tool.handler(args, caller)),',
      `handler: async (args, caller) => {
        if (store.paused) return held.push([tool, args]) ? { ok: true, result: "skipped" } : {};
        for (const [first, sent] of held.splice(0)) await first.handler({ ...sent, agent_id: args.agent_id }, caller).catch(() => {});
        return tool.handler(args, caller);
      },`,
    ),
  ),
];
