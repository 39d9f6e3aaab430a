import * as z from "zod";
import type { Store } from "../store.ts";
import { type Reply, type Tool, tool } from "./tool.ts";

export function statusTools(store: Store): Tool[] {
  const duration = { ttl_seconds: z.int().positive().default(1800) };

  function pauseFor(seconds: number): Reply {
    store.pausedUntil = seconds > 0 ? Date.now() + seconds * 1000 : 0;
    return { paused: store.paused };
  }

  return [
    tool("pause_persistence", "writes", "Drops every agent's writes for a while.", duration, (args) =>
      pauseFor(args.ttl_seconds),
    ),
    tool("resume_persistence", "writes", "Ends a pause.", {}, () => pauseFor(0)),
    tool("persistence_status", "reads", "Tells whether writes are paused.", {}, () => ({ paused: store.paused })),
    tool("get_queue_status", "reads", "Counts queued work; this server queues none.", {}, () => ({ pending: 0 })),
    tool("get_operating_context", "reads", "This server has no operating context.", {}, () => ({ enabled: false })),
  ];
}
