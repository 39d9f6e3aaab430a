import type { Settings } from "../settings.ts";
import { Store } from "../store.ts";
import { maintenanceTools } from "./maintenance.ts";
import { readingTools } from "./reading.ts";
import { statusTools } from "./status.ts";
import type { Tool } from "./tool.ts";
import { transferTools } from "./transfer.ts";
import { writingTools } from "./writing.ts";

function unlessPaused(store: Store, tool: Tool): Tool {
  return {
    ...tool,
    handler: async (args, caller) => (store.paused ? { ok: true, result: "skipped" } : tool.handler(args, caller)),
  };
}

export function builtInTools(settings: Settings): Tool[] {
  const store = new Store();
  return [
    ...readingTools(store),
    ...writingTools(store).map((tool) => unlessPaused(store, tool)),
    ...maintenanceTools(store, settings),
    ...transferTools(store, settings),
    ...statusTools(store),
  ];
}
