/** The page's script. A checkout bundles it on demand; the build replaces this module with the finished text. */
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export async function pageScript(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("./page/main.ts", import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    tsconfigRaw: {},
    logLevel: "silent",
  });
  return outputFiles.map(({ text }) => text).join("");
}
