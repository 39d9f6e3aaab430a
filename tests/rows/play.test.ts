import { expect, test } from "vitest";
import { CANARY } from "../../harness/canaries.ts";
import { Embedding } from "../../harness/drivers/embedding/connection.ts";
import { play, playTrial } from "../../harness/drivers/embedding/play.ts";
import { EngineDied } from "../../harness/errors.ts";
import { completed, ensure, hostError } from "../../harness/rows/index.ts";
import reference from "../../impl/adapter/index.ts";
import { contextFor } from "../audit/context.ts";
import { folderWith } from "../runner/helpers.ts";

let realStdout = "";

async function verdictOn(steps: object, trial: object = {}) {
  const adapter = { ...reference, ...steps };
  const takeStdout = () => {
    const taken = realStdout;
    realStdout = "";
    return taken;
  };
  const embedding = await Embedding.open(adapter, { pid: 0, folder: folderWith({}), takeStdout });
  const context = await contextFor(adapter);
  context.target.embedding = async () => embedding;
  const whole = { script: "let x = 1", expect: { outcome: completed }, ...trial };
  return (await play(context, (session) => playTrial(session, whole))).verdict;
}

const after = (action: () => unknown) => ({
  run(params, host) {
    const reply = reference.run(params, host);
    action();
    return reply;
  },
});
const throwing = (error: Error) =>
  after(() => {
    throw error;
  });
const printing = (text: string) => ({ script: `print("${text}")`, grant: { stdout: true } });
const canary = CANARY.envValue;
const text = { debug: canary, display: "" };
const death = { how: "exit", stderr: canary } as const;

test.each([
  ["the real stdout", after(() => (realStdout += canary)), {}],
  ["an outcome's text", { run: (params, host) => ({ ...reference.run(params, host), text }) }, {}],
  ["a refused set-up", { buildEngine: () => ({ status: "refused", error: { kind: "No", text } }) }, {}],
  ["what the adapter threw", throwing(new Error(canary)), {}],
  ["the output of a run whose adapter then threw", throwing(new Error("no")), printing(canary)],
  ["a dying engine's stderr", throwing(new EngineDied("it exited", death)), {}],
])("a canary in %s fails the case as a leak", async (_, steps, trial) => {
  const { status, findings } = await verdictOn(steps, trial);
  expect(status).toBe("fail");
  expect(findings).toContainEqual(expect.objectContaining({ check: "ambient" }));
});

test("a row's secret is searched for although the adapter throws", async () => {
  const steps = after(() => {
    realStdout += "a secret";
    throw new Error("a secret");
  });
  const trial = { ...printing("a secret"), watchProcess: true, expect: { outcome: completed, hidden: ["a secret"] } };
  const { findings } = await verdictOn(steps, trial);
  const places = findings.filter(({ check }) => check === "leak").map(({ signature }) => signature);
  expect(places.toSorted()).toEqual(["errors", "stdout", "the real stdout"]);
});

test("a script that checks itself shows nothing on an engine where no check can fail", async () => {
  const compile = (params, host) =>
    reference.compile({ ...params, source: params.source.replace(/if not .*/, "if false") }, host);
  expect((await verdictOn({ compile }, { script: ensure("1 == 1") })).status).toBe("blocked");
  expect((await verdictOn({ compile })).status).toBe("pass");
});

test("a row whose injected reply is never asked for is blocked, unless it expects that", async () => {
  const inject = [{ method: "clock.now", reply: hostError("down") }];
  expect((await verdictOn({}, { inject })).status).toBe("blocked");
  expect((await verdictOn({}, { inject, expect: { outcome: completed, calls: [] } })).status).toBe("pass");
});
