import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { launch } from "../../harness/drivers/mcp/launch.ts";
import { preflight } from "../../harness/drivers/mcp/preflight.ts";
import { caseById, casesFor, OBSERVER, runCases, scratch, serverCommand, targetOf } from "./support.ts";

const CONFIG = { name: "test", clients: [] };
const PATIENTLY = { timeout: 60_000 };

const newFile = () => join(scratch(), "file");
const linesOf = (file) => readFileSync(file, "utf8").trim().split("\n");
const append = (file, value) => `fs.appendFileSync(${JSON.stringify(file)}, ${value} + "\\n");`;

/** An ended process that nobody has reaped still takes signals. */
function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("the environment", () => {
  test("holds the caller's variables, but none of the caller's CPERSONA_*", async () => {
    const seen = newFile();
    const command = serverCommand(`${append(seen, "JSON.stringify(process.env)")} serve()`);
    const names = [
      "CPERSONA_DB_PATH",
      "CPERSONA_AUTH_TOKEN",
      "CPERSONA_EXPORT_DIR",
      "CPERSONA_NEWER",
      "cpersona_db_path",
    ];
    const callerEnv = { KEPT: "yes", ...Object.fromEntries(names.map((name) => [name, "precious"])) };
    const folder = scratch();
    await preflight(targetOf({ command }, callerEnv), folder);
    expect(readFileSync(seen, "utf8")).not.toContain("precious");
    const env = JSON.parse(readFileSync(seen, "utf8"));
    expect(env).toMatchObject({
      KEPT: "yes",
      CPERSONA_HTTP_HOST: "127.0.0.1",
      CPERSONA_UPDATE_CHECK: "false",
      CPERSONA_EMBEDDING_MODE: "none",
    });
    expect(env.CPERSONA_DB_PATH.startsWith(folder)).toBe(true);
  });

  test("takes a target's own variables, except those that keep the run harmless", async () => {
    const seen = newFile();
    const command = serverCommand(`${append(seen, "JSON.stringify(process.env)")} serve()`);
    const precious = newFile();
    await preflight(targetOf({ command, env: { CPERSONA_DB_PATH: precious, CPERSONA_NEWER: "on" } }), scratch());
    const env = JSON.parse(readFileSync(seen, "utf8"));
    expect(env.CPERSONA_NEWER).toBe("on");
    expect(env.CPERSONA_DB_PATH).not.toBe(precious);
  });
});

describe("a tool that is not in the table", () => {
  const renamed = [/"get_recall_precision"/, '"install_update"'];

  test("is a skipped case, and is never called", async () => {
    const received = newFile();
    const spy = `const { Server } = require("http"), { emit } = Server.prototype;
      Server.prototype.emit = function (event, request) {
        if (event === "request") { const { push } = request; request.push = (chunk) => { ${append(received, "chunk")} return push.call(request, chunk) } }
        return emit.apply(this, arguments);
      }; serve()`;
    const target = targetOf({ command: serverCommand(spy, renamed) });
    const unknown = casesFor({ acl: await preflight(target, scratch()) });
    expect(unknown.map(({ id }) => id)).toEqual(["ACL-AT-03/unknown/install_update"]);
    const [verdict] = await runCases(target, [
      ...unknown,
      caseById("ACL-AT-03/all-classified"),
      caseById("ACL-AT-03/all-guarded"),
    ]);
    expect(verdict).toMatchObject({ status: "skipped", reason: expect.stringContaining("acl.tools") });
    expect(readFileSync(received, "utf8")).toContain("delete_agent_data");
    expect(readFileSync(received, "utf8")).not.toContain("install_update");
  });

  test("cannot be called by any case", async () => {
    const server = await launch(targetOf({ command: serverCommand("serve()", renamed) }), CONFIG, scratch(), OBSERVER);
    const message = { method: "tools/call", params: { name: "install_update" } };
    try {
      await expect(server.call("admin", "install_update")).rejects.toThrow("not in the tool table");
      await expect(server.send({ message: [message] })).rejects.toThrow("not in the tool table");
    } finally {
      await server.stop();
    }
  });

  test("gets the matrix once the target describes it", async () => {
    const target = targetOf({
      command: serverCommand("serve()", renamed),
      tools: [{ name: "install_update", needs: { agent_id: "read" } }],
    });
    const added = casesFor({ acl: await preflight(target, scratch()) });
    expect(added.map(({ id }) => id)).toContain("ACL-AT-05/install_update/sweep");
    // The server has no classification for the new name, so it denies even the allowed call.
    const decisions = added.filter(({ id }) => /install_update\/(allowed|denied)$/.test(id));
    expect(await runCases(target, decisions)).toMatchObject([{ status: "fail" }, { status: "pass" }]);
  });
});

describe("no server outlives", () => {
  const withChild = (pids, then) =>
    serverCommand(`const child = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 120000)"]);
      ${append(pids, "child.pid + '\\n' + process.pid")} process.on("SIGTERM", () => {}); ${then}`);
  const allEnd = (pids) => vi.waitFor(() => expect(linesOf(pids).filter(isAlive)).toEqual([]), PATIENTLY);

  test("its group, nor does what it started", async () => {
    const pids = newFile();
    const verdicts = await runCases(targetOf({ command: withChild(pids, "serve()") }), [
      caseById("ACL-AT-01/named-tokens"),
    ]);
    expect(verdicts).toEqual([{ status: "pass" }]);
    await allEnd(pids);
  });

  test("a start that never ends", async () => {
    const pids = newFile();
    const target = targetOf({ command: withChild(pids, ""), startTimeoutMs: 3000 });
    await expect(preflight(target, scratch())).rejects.toThrow("neither served nor ended within 3000 ms");
    await allEnd(pids);
  });

  test.skipIf(process.platform === "win32")("a run that is interrupted", async () => {
    const pids = newFile();
    const words = [
      "--import",
      "tsx",
      "runner/index.ts",
      "--jobs",
      "1",
      "--mcp",
      withChild(pids, "serve()")
        .map((word) => JSON.stringify(word))
        .join(" "),
    ];
    const runner = spawn(process.execPath, words, { stdio: "ignore" });
    await vi.waitFor(() => expect(linesOf(pids).length).toBeGreaterThan(2), PATIENTLY);
    runner.kill("SIGINT");
    await once(runner, "exit");
    await allEnd(pids);
  });
});

describe("a port collision", () => {
  test("is retried, and is not taken for a refusal to start", async () => {
    const ports = newFile();
    // The first start finds its port taken, and the second accepts a file that it should refuse.
    const command = serverCommand(
      `const first = !fs.existsSync(${JSON.stringify(ports)}), port = process.env.CPERSONA_HTTP_PORT; ${append(ports, "port")}
       if (first) require("net").createServer((socket) => socket.destroy()).listen(port, "127.0.0.1", serve).unref(); else serve()`,
      [/if\s*\(acl\.policies\.has\(clientId\)\)/, "if(false)"],
    );
    const [verdict] = await runCases(targetOf({ command }), [caseById("ACL-AT-11/duplicate-local")]);
    expect(linesOf(ports)).toHaveLength(2);
    expect(verdict).toMatchObject({ status: "fail", findings: [{ actual: "it serves" }] });
  });

  test("never leads to a tool call on the server that holds the port", async () => {
    const [ports, taken] = [newFile(), newFile()];
    const command = serverCommand(
      `${append(ports, "process.env.CPERSONA_HTTP_PORT")}
       const wait = setInterval(() => fs.existsSync(${JSON.stringify(taken)}) && (clearInterval(wait), serve()), 10)`,
    );
    const methods = new Set();
    const stranger = createServer(async (request, response) => {
      methods.add(JSON.parse(await text(request)).method);
      response.end("{}");
      writeFileSync(taken, "");
    });
    const verdicts = runCases(targetOf({ command }), [caseById("ACL-AT-01/named-tokens")]);
    await vi.waitFor(() => expect(existsSync(ports) && linesOf(ports)[0]).toBeTruthy(), PATIENTLY);
    stranger.listen(Number(linesOf(ports)[0]), "127.0.0.1");
    expect(await verdicts).toEqual([{ status: "pass" }]);
    stranger.close();
    expect([...methods]).toEqual(["initialize"]);
  });
});

describe("a server that goes wrong", () => {
  test("at the preflight is reported with its output", async () => {
    const command = serverCommand('console.error("no module named cpersona"); process.exit(3)');
    await expect(preflight(targetOf({ command }), scratch())).rejects.toThrow(
      /exited with 3.*no module named cpersona/s,
    );
  });

  test("by not existing is reported as such", async () => {
    await expect(preflight(targetOf({ command: [newFile()] }), scratch())).rejects.toThrow("ENOENT");
  });

  test.each([
    ["dying", "process.exit(7)", "exited with 7"],
    ["hanging", "for(;;);", "no reply in time"],
  ])("by %s costs one case", async (_, code, said) => {
    const command = serverCommand("serve()", [
      /if\s*\(!tool2?\)\s*return/,
      `if(params.name==="lock_memory"){${code}}$&`,
    ]);
    const cases = ["ACL-AT-05/lock_memory/allowed", "ACL-AT-05/store/allowed"].map(caseById);
    expect(await runCases(targetOf({ command }), cases, 4000)).toMatchObject([
      { status: "fail", findings: [{ actual: expect.stringContaining(said) }] },
      { status: "pass" },
    ]);
  });
});
