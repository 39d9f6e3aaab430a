/** The server with tools that the classification table lacks. One is named like a property of every object. */
import { serve } from "../serve.ts";
import { tool } from "../tools/tool.ts";

serve({
  tools: ["server_time", "constructor"].map((name) =>
    tool(name, "reads", "Gives the time.", {}, () => ({ now: Date.now() })),
  ),
});
