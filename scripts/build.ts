/** Builds the package's JavaScript and declarations into dist/. */
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { COMMAND } from "./bundles.ts";
import { writeHolders } from "./holders.ts";
import { buildJavaScript, PROJECT } from "./javascript.ts";

const dist = join(PROJECT, "dist");
// Built aside, so that a failed build leaves the last one whole.
const draft = join(PROJECT, `dist-${process.pid}`);
const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");

try {
  execFileSync(process.execPath, [tsc, "-p", join(PROJECT, "tsconfig.build.json"), "--outDir", draft], {
    stdio: "inherit",
  });
  await buildJavaScript(draft);
  await writeHolders(draft);
  cpSync(join(PROJECT, "templates"), join(draft, "templates"), { recursive: true });
  chmodSync(join(draft, COMMAND), 0o755);
  rmSync(dist, { recursive: true, force: true });
  renameSync(draft, dist);
} finally {
  rmSync(draft, { recursive: true, force: true });
}
