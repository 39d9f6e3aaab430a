/** Notes what this process has used. A worker may be killed, so it does not wait for the end. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";

function note(): void {
  writeFileSync(join(process.env.BENCH_NOTES as string, String(process.pid)), JSON.stringify(process.resourceUsage()));
}

// What this process starts is the engine's, and is not measured.
if (process.send) delete process.env.NODE_OPTIONS;
setInterval(note, 200).unref();
process.on("exit", note);
