/**
 * The built kit and reference on Windows' Node, under Wine. CAPCONF_WINDOWS_NODE is the folder of node.exe, and
 * CAPCONF_WINE the program that starts it, by default Debian's.
 */
import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildJavaScript } from "../../../scripts/javascript.ts";
import { ROOT } from "../../runner/helpers.ts";

const { CAPCONF_WINDOWS_NODE: NODE = "", CAPCONF_WINE: WINE = "/usr/lib/wine/wine64" } = process.env;
const scratch = mkdtempSync(join(tmpdir(), "capconf-windows-"));
const project = join(scratch, "a project");
// Within the checkout, where it finds its libraries.
const dist = join(ROOT, `dist-${process.pid}`);

const onWindows = (path: string) => `Z:${path.replaceAll("/", "\\")}`;
const reference = (part: string) => `"${onWindows(join(dist, "impl", part, "index.js"))}"`;
const env = { ...process.env, WINEPREFIX: join(scratch, "wine"), WINEDEBUG: "-all", WINEPATH: onWindows(NODE) };

/** Node under Wine cannot use a Linux pipe as a standard stream. */
function wine(...words: string[]) {
  const file = join(scratch, "output");
  const streams = [openSync(join(ROOT, "LICENSE"), "r"), openSync(file, "w")];
  const { status, error } = spawnSync(WINE, words, {
    cwd: project,
    env,
    stdio: [...streams, streams[1]],
    timeout: 300_000,
  });
  streams.forEach(closeSync);
  if (error) throw error;
  return { status, output: readFileSync(file, "utf8") };
}

function capconf(...words: string[]) {
  const common = ["--jobs", "1", "--timeout", "60000", "--reporter", "json"];
  const { status, output } = wine(join(NODE, "node.exe"), join(dist, "capconf.cjs"), ...words, ...common);
  expect(status, output).toBeLessThan(2);
  const { platform, cases } = JSON.parse(output);
  expect(platform).toBe("win32");
  return cases;
}

const outcomes = (cases) => [...new Set(cases.map(({ surface, status }) => `${surface} ${status}`))].sort();

beforeAll(async () => {
  if (!NODE) throw new Error("CAPCONF_WINDOWS_NODE must name the folder of a node.exe: see docs/platforms.md");
  mkdirSync(project);
  await buildJavaScript(dist);
  wine("winecfg", "-v", "win10");
}, 600_000);

afterAll(() => {
  // It ends only the programs of this prefix.
  spawnSync(join(dirname(WINE), "wineserver64"), ["-k"], { env });
  for (const folder of [scratch, dist]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

test("an engine in the kit's own process", { timeout: 300_000 }, () => {
  const cases = capconf("--engine", "reference", "--surface", "embedding", "--only", "CAP-AT-06");
  expect(outcomes(cases)).toEqual(["embedding pass"]);
});

test("an adapter that writes to its stdout, and a command behind a .cmd shim", { timeout: 300_000 }, () => {
  writeFileSync(join(project, "noisy.cjs"), 'console.log("starting")');
  writeFileSync(join(project, "tsumugi.cmd"), `@node ${reference("cli")} %*\r\n`);
  const adapter = `NAME=value node -r .\\noisy.cjs ${reference("wire")}`;
  const cases = capconf("--adapter", adapter, "--cli", ".\\tsumugi", "--backend", "tree", "--only", "CAP-AT-06");
  expect(outcomes(cases)).toEqual(["cli pass", "embedding pass"]);
});

test("an MCP server is started and ended", { timeout: 300_000 }, () => {
  const cases = capconf("--mcp", `node ${reference("acl")}`, "--only", "ACL-AT-11/valid/stdio");
  expect(outcomes(cases)).toEqual(["acl pass"]);
});
