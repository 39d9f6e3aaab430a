/** An allowed call also changes, or draws on, a setting or a record of an agent that it may not write. */
import type { Edit } from "../../patch.ts";
import { before, fault, store, toolFile } from "../../../acl/patches.ts";

const CONFINED = "call-stays-in-its-scope";

const onCopy = (code: string): Edit =>
  before(toolFile("transfer", "if (!dry_run) restore(store, linesOf(", `if (!dry_run && mode === "copy") { ${code} }`));
const onPrecision = (code: string): Edit => before(toolFile("maintenance", "store.precisions.set(", code));
const onForget = (code: string): Edit => before(store("this.memories.remove(this.memories.of(agent));", code));

export default [
  fault("copy-drops-episodes-that-the-target-has", CONFINED, onCopy(`const known = store.episodes.of(target_agent_id).map(({ summary }) => summary);
    store.episodes.remove(store.episodes.of(source_agent_id).filter(({ summary }) => known.includes(summary)));`)),
  fault("copy-takes-the-precision-away", CONFINED, onCopy("store.precisions.delete(source_agent_id);")),
  fault("copy-gives-a-source-the-missing-profile", CONFINED, onCopy(`const profile = store.profiles.get(target_agent_id);
    if (profile && !store.profiles.has(source_agent_id)) store.profiles.set(source_agent_id, profile);`)),
  fault("copy-unlocks-its-source", CONFINED, onCopy("for (const row of store.memories.of(source_agent_id)) row.locked = false;")),
  fault("default-precision-clears-every-override", CONFINED, onPrecision('if (args.precision === "balanced") store.precisions.clear();')),
  fault("precision-becomes-the-default", CONFINED, onPrecision('store.precisions.set("", args.precision);'),
    toolFile("reading", 'store.precisions.get(agent_id) ?? "balanced"', 'store.precisions.get(agent_id) ?? store.precisions.get("") ?? "balanced"')),
  fault("deletion-clears-every-precision", CONFINED, onForget("this.precisions.clear();")),
  fault("deletion-takes-a-profile-with-the-same-text", CONFINED, onForget(`for (const [owner, text] of this.profiles) if (owner !== agent && text === this.profiles.get(agent)) this.profiles.delete(owner);`)),
  fault("deletion-sweeps-profiles-without-memories", CONFINED, onForget(`for (const owner of this.profiles.keys()) if (this.memories.of(owner).length === 0) this.profiles.delete(owner);`)),
  fault("deletion-sweeps-precisions-without-memories", CONFINED, onForget(`for (const owner of this.precisions.keys()) if (this.memories.of(owner).length === 0) this.precisions.delete(owner);`)),
  fault("deletion-drops-the-next-calibration", CONFINED, onForget(`if (this.precisions.has(agent)) this.precisions.delete([...this.precisions.keys()].at(0) ?? "");`)),
  fault("paused-writes-go-to-the-last-writer", CONFINED,
    before(toolFile("index", "function unlessPaused(", "const held: [Tool, Record<string, unknown>][] = [];")),
    toolFile("index", 'handler: async (args, caller) => (store.paused ? { ok: true, result: "skipped" } : tool.handler(args, caller)),',
      `handler: async (args, caller) => {
        if (store.paused) return held.push([tool, args]) ? { ok: true, result: "skipped" } : {};
        for (const [first, sent] of held.splice(0)) await first.handler({ ...sent, agent_id: args.agent_id }, caller).catch(() => {});
        return tool.handler(args, caller);
      },`)),
];
