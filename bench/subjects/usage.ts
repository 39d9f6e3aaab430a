/** Notes what this process has used. A worker may be killed, so it does not wait for the end. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";

function note(): void {
  writeFileSync(join(process.env.BENCH_NOTES as string, String(process.pid)), JSON.stringify(process.resourceUsage()));
}

// Only a worker or the runner. An adapter that runs on Node loads this too.
if (process.send || process.argv[1]?.endsWith("capconf.cjs")) {
  setInterval(note, 200).unref();
  process.on("exit", note);
}
