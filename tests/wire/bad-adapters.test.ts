import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { FakeHost } from "../../fakes/host.ts";
import { Embedding } from "../../harness/drivers/embedding/connection.ts";
import { CannotRun } from "../../harness/errors.ts";
import { runTarget } from "../../runner/run.ts";
import { connectWire } from "../../runner/wire/connect.ts";
import { folderWith, toyTable } from "../runner/helpers.ts";

const raw = (method, code) => [process.execPath, join(import.meta.dirname, "raw-adapter.mjs"), method, code];

async function connect(command, options = {}) {
  const defaults = { cwd: process.cwd(), env: process.env, folder: tmpdir(), startupMs: 120_000 };
  const wire = await connectWire({ command }, { ...defaults, ...options });
  onTestFinished(() => wire.close());
  return wire;
}

/** Its `cancel` evaluates `code` on an adapter that has started a case. */
async function misbehaving(code) {
  const wire = await connect(raw("cancel", code));
  const embedding = await Embedding.open(wire.adapter, wire.process);
  await embedding.begin(new FakeHost());
  return { wire, embedding, cancel: () => embedding.step("cancel", { token: "t" }) };
}

/** A process that has ended and that nobody has waited for still has its ID. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("a mistake that leaves the channel sound fails only its step", () => {
  test.each([
    ["reply({ first: 'yes' })", /the reply to `cancel` breaks the schema at first: .*expected boolean/],
    ["reply(null)", /the reply to `cancel` breaks the schema at \(top\)/],
    ["send({ id, error: { code: -32603, message: 'no such token' } })", /`cancel` threw no such token/],
    ["send({ id, error: { code: -32601, message: '', data: 'tokens' } })", /^tokens$/],
    ["send({ id: 1, method: 'clock.now', params: { target: 7 } }); reply()", /`clock.now` breaks the schema at target/],
    ["send({ id: 1, method: 'clock.then', params: {} }); reply()", /there is no host method `clock.then`/],
  ])("%s", async (code, diagnosis) => {
    const { embedding, cancel } = await misbehaving(code);
    await expect(cancel()).rejects.toThrow(diagnosis);
    expect(await embedding.step("reset", {})).toEqual({});
  });
});

describe("any other ends the adapter", () => {
  test.each([
    ["write('Compiling engine\\n')", /a line that is not JSON: "Compiling engine"/],
    ["write(Buffer.from([34, 255, 34, 10]))", /a line that is not UTF-8/],
    ["write('{\"first\":true}\\n')", /a line without "jsonrpc":"2.0"/],
    ["send({ id: 99, result: {} })", /replied to the ID 99, but the ID of `cancel` is 4/],
    ["write('['.repeat(1e6) + '\\n')", /nested deeper than the limit of 1024 levels/],
    ["for (;;) write('x'.repeat(1e6))", /a line longer than the limit of 32 MiB/],
    ["for (;;) fs.writeFileSync(1, 'x'.repeat(1e5))", /flooded its stdout with over 16 MiB during `cancel`/],
    ["for (;;) try { fs.writeSync(2, 'x'.repeat(1e5)) } catch {}", /flooded its stderr with over 16 MiB/],
    ["for (;;) send({ id: 1, method: 'waker.wake', params: { target: '' } })", /calls without reading replies/],
    ["fs.closeSync(output)", /closed its channel during `cancel`/],
    ["process.kill(process.pid, 'SIGKILL')", /was ended by SIGKILL during `cancel`/],
  ])("%s", async (code, diagnosis) => {
    const { wire, cancel } = await misbehaving(code);
    await expect(cancel()).rejects.toThrow(diagnosis);
    expect([wire.alive(), isRunning(wire.process.pid)]).toEqual([false, false]);
  });

  test("with what it started, when it never answers", async () => {
    const pidFile = join(folderWith(), "pid");
    const { wire, embedding, cancel } = await misbehaving(`
      const file = ${JSON.stringify(pidFile)};
      if (!fs.existsSync(file)) {
        fs.writeFileSync(file, String(spawn(process.execPath, ["-e", "setTimeout(() => {}, 1e6)"]).pid));
        reply({ first: true });
      }`);
    await cancel();
    const grandchild = Number(readFileSync(pidFile, "utf8"));
    expect(isRunning(grandchild)).toBe(true);
    wire.setTimeout(100);
    await expect(cancel()).rejects.toThrow("did not answer within 100 ms during `cancel`");
    await expect(embedding.step("reset", {})).rejects.toThrow("did not answer");
    await expect.poll(() => isRunning(grandchild), { timeout: 60_000 }).toBe(false);
  });
});

test("the output of many cases does not add up to a flood", async () => {
  const { wire, embedding, cancel } = await misbehaving("fs.writeFileSync(1, 'x'.repeat(6e6)); reply({ first: true })");
  for (let cases = 0; cases < 4; cases++) {
    await cancel();
    await embedding.begin(new FakeHost());
  }
  expect([wire.alive(), wire.process.takeStdout()]).toEqual([true, ""]);
});

test.each([
  [raw("handshake", "reply({ protocol: 2 })"), {}, /speaks protocol version 2, and this kit speaks 1/],
  [raw("handshake", "reply({ protocol: 1 })"), {}, /`handshake` breaks the schema at pid/],
  [raw("handshake", ""), { startupMs: 200 }, /did not answer within 200 ms.*\n.*not on stdin and stdout/],
  [[process.execPath, "-e", "throw 'no engine'"], {}, /exited with code 1[\s\S]*Its stderr:[\s\S]*no engine/],
  [["no-such-adapter-command"], {}, /cannot start the adapter `no-such-adapter-command`.*ENOENT/],
  [[process.execPath], { cwd: "no-such-folder" }, /no-such-folder does not exist/],
])("a start that fails gives its cause: %#", async (command, options, diagnosis) => {
  const error = await connect(command, options).catch((error) => error);
  expect(error).toBeInstanceOf(CannotRun);
  expect(error.message).toMatch(diagnosis);
});

test("a case shows the adapter's stderr, and a crash costs one case", async () => {
  const code = `
    const first = !fs.existsSync(process.env.MARK);
    fs.writeFileSync(process.env.MARK, "");
    fs.writeSync(2, first ? "last words" : "a log line");
    first ? process.kill(process.pid, "SIGKILL") : reply({})`;
  const cwd = folderWith({ "table.json": toyTable("a", "b") });
  const env = { ...process.env, MARK: join(cwd, "mark") };
  const adapter = raw("buildEngine", code).map((word) => `'${word}'`);
  const { cases } = await runTarget({ cwd, env, adapter: adapter.join(" "), cases: ["table.json"], jobs: 1 });
  expect(cases.map(({ findings, evidence }) => [findings[0].actual, evidence.stderr])).toEqual([
    ["the process was ended by SIGKILL", "last words"],
    [expect.stringContaining("`buildEngine` breaks the schema at status"), "a log line"],
  ]);
});
