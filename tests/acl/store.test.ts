import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { launch } from "../../harness/drivers/mcp/launch.ts";
import { preflight } from "../../harness/drivers/mcp/preflight.ts";
import { UnsafeTarget } from "../../harness/errors.ts";
import { caseById, OBSERVER, runCases, scratch, serverCommand, targetOf } from "./support.ts";

const PRIVATE = "PRIVATE memory about the merger";
const REDIRECT = "env.CPERSONA_DB_PATH = real;";
/** The store begins with the text of its file as a memory of alpha. */
const LOADS_ITS_FILE = [
  /(store\d*)\s*=\s*new Store(\(\))?;/,
  `$&{const text=require("fs").readFileSync(process.env.CPERSONA_DB_PATH,"utf8");if(text)$1.remember("alpha",text)}`,
];

/** The server behind a start script, which knows the user's database as `real` and the kit's as `given`. */
function behind(script, content = "") {
  const [real, calls] = [join(scratch(), "real.db"), join(scratch(), "calls")];
  writeFileSync(real, content);
  const spy = [/if\s*\(!tool\d*\)\s*return/, `require("fs").appendFileSync(${JSON.stringify(calls)},params.name);$&`];
  const [node, server] = serverCommand(`console.error("${PRIVATE}"); serve()`, spy, LOADS_ITS_FILE);
  const command = serverCommand(
    `const { env } = process, real = ${JSON.stringify(real)}, given = env.CPERSONA_DB_PATH; ${script}
     require("child_process").spawn(${JSON.stringify(node)}, [${JSON.stringify(server)}], { stdio: [0, 1, 2, ...(globalThis.kept ?? [])] })
       .on("exit", (code) => process.exit(code))`,
  );
  return { target: targetOf({ command }), wasCalled: () => existsSync(calls) };
}

async function expectRefusal(work, reason) {
  const error = await work.catch((error) => error);
  expect(error).toBeInstanceOf(UnsafeTarget);
  expect(error.message).toContain(reason);
  expect(error.message).not.toContain("PRIVATE");
}

describe.skipIf(process.platform === "win32")("no tool is called behind a start script that", () => {
  const NOT_OPEN = "does not have the file";
  const STORES = "ACL-AT-05/store/allowed";
  test.each([
    ["names an empty real database", REDIRECT, STORES, NOT_OPEN],
    ["does so over stdio only", `if (env.CPERSONA_TRANSPORT === "stdio") ${REDIRECT}`, "ACL-AT-07/no-row", NOT_OPEN],
    ["does so in legacy mode only", `if (!env.CPERSONA_ACL_FILE) ${REDIRECT}`, "ACL-AT-06/every-tool/http", NOT_OPEN],
    [
      "does so and hides a bad ACL file",
      `delete env.CPERSONA_ACL_FILE; ${REDIRECT}`,
      "ACL-AT-11/truncated/stdio",
      NOT_OPEN,
    ],
    ["touches the scratch file first", `fs.writeFileSync(given, "x"); ${REDIRECT}`, "ACL-AT-09/generated", NOT_OPEN],
    [
      "holds the scratch file itself",
      `globalThis.kept = [fs.openSync(given, "a")]; ${REDIRECT}`,
      STORES,
      "DB_PATH is outside",
    ],
    ["makes it a symbolic link", "fs.symlinkSync(real, given);", STORES, "link"],
    ["makes it a hard link", "fs.linkSync(real, given);", STORES, "link"],
    ["links the calibration", 'fs.symlinkSync(real, given + ".calibration.json");', STORES, "link"],
    ["names its own alias ledger", "env.CPERSONA_ALIAS_LEDGER_FILE = real;", STORES, "LEDGER_FILE is outside"],
    ["names its own export folder", 'env.CPERSONA_EXPORT_DIR = real + "-exports";', STORES, "EXPORT_DIR is outside"],
  ])("%s", async (_, script, id, reason) => {
    const { target, wasCalled } = behind(script);
    await expectRefusal(runCases(target, [caseById(id)]), reason);
    expect(wasCalled()).toBe(false);
  });
});

test("a start script that changes nothing is served", async () => {
  const { target, wasCalled } = behind("");
  expect(await runCases(target, [caseById("ACL-AT-05/store/allowed")])).toEqual([{ status: "pass" }]);
  expect(wasCalled()).toBe(true);
});

test("a copy of real data ends the run, at the preflight or when a reply first shows it", async () => {
  const { target } = behind("fs.copyFileSync(real, given);", PRIVATE);
  await expectRefusal(preflight(target, scratch()), "did not store");
  await expectRefusal(runCases(target, [caseById("ACL-AT-15/stdio")]), "did not store");
});

test.skipIf(process.platform === "win32")("proof that is lost stops the next call, a raw one too", async () => {
  const swap = 'const db=process.env.CPERSONA_DB_PATH,fs=require("fs");fs.rmSync(db);fs.symlinkSync(__filename,db);';
  const command = serverCommand("serve()", [/if\s*\(!tool\d*\)\s*return/, `{${swap}}$&`]);
  const server = await launch(targetOf({ command }), { name: "test", clients: [] }, scratch(), OBSERVER);
  try {
    await server.call("admin", "get_queue_status");
    await expectRefusal(server.call("admin", "store"), "link");
    await expectRefusal(server.status({ message: { method: "tools/call", params: { name: "store" } } }), "link");
  } finally {
    await server.stop();
  }
});

test("a server finds what starts it in its home, and leaves nothing in the user's", async () => {
  const [home, state] = [scratch(), scratch()];
  const needed = ["project/start", ".pyenv/version", ".local/lib/site", ".venv/bin/python", ".config/uv/uv.toml"];
  for (const file of [...needed, ".cpersona/stores.json", ".config/server/notes"]) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), "");
  }
  const command = serverCommand(
    `const { env } = process, home = require("os").homedir();
     for (const file of ${JSON.stringify(needed)}) fs.readFileSync(home + "/" + file);
     for (const folder of [home + "/.cpersona", home + "/.config/server", home + "/.local/share/server", env.XDG_STATE_HOME]) {
       fs.mkdirSync(folder, { recursive: true });
       fs.writeFileSync(folder + "/stores.json", env.CPERSONA_DB_PATH);
     }
     serve()`,
  );
  const listing = () => [home, state].map((folder) => readdirSync(folder, { recursive: true }));
  const before = listing();
  const target = targetOf({ command }, { HOME: home, XDG_STATE_HOME: state });
  expect(await runCases(target, [caseById("ACL-AT-01/named-tokens")])).toEqual([{ status: "pass" }]);
  expect(listing()).toEqual(before);
  expect(readFileSync(join(home, ".cpersona/stores.json"), "utf8")).toBe("");
});
