import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { bundledCommand } from "../../impl/bundle.ts";

test("a bundle is used again until a file that went into it changes", async () => {
  const folder = mkdtempSync(join(tmpdir(), "capconf-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "main.ts"), 'import "./part.ts";');
  writeFileSync(join(folder, "part.ts"), "console.log(1);");
  // Only files that are older than the build count as settled.
  await sleep(20);
  const command = bundledCommand(pathToFileURL(join(folder, "main.ts")));
  const inode = async () => statSync((await command())[1]).ino;
  expect(await inode()).toBe(await inode());

  writeFileSync(join(folder, "part.ts"), "console.log(2);");
  const [node, file] = await command();
  expect(execFileSync(node, [file], { encoding: "utf8" })).toBe("2\n");
});

test("a second start runs what the first one compiled, also the functions that it did not call", async () => {
  const folder = mkdtempSync(join(tmpdir(), "capconf-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const later = `function later() { console.log("compiled", ${JSON.stringify(folder)}.length > 0); }`;
  writeFileSync(join(folder, "main.ts"), `${later} if (process.argv[2]) later();`);
  const [node, file] = await bundledCommand(pathToFileURL(join(folder, "main.ts")))();
  expect(execFileSync(node, [file], { encoding: "utf8" })).toBe("");

  // V8 compares only the length of the source with its cache.
  const code = join(dirname(file), "code.cjs");
  writeFileSync(code, readFileSync(code, "utf8").replace("compiled", "replaced"));
  expect(execFileSync(node, [file, "later"], { encoding: "utf8" })).toBe("compiled true\n");
});
