import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { caseById, newGroup, scratch, serverCommand, targetOf } from "./support.ts";

/** Runs the cases as one group, on a reference that runs `code` first. Gives their statuses and the number of starts. */
async function counted(ids, code = "", facts = {}) {
  const tally = join(scratch(), "starts");
  const command = serverCommand(`fs.appendFileSync(${JSON.stringify(tally)}, "."); ${code}; serve()`);
  const [group, cases, statuses] = [newGroup(), ids.map((id) => caseById(`ACL-AT-${id}`)), []];
  expect(new Set(cases.map((each) => each.group)).size).toBe(1);
  const target = { ...targetOf({ command }), facts };
  const options = { target, stressSeconds: 0, timeoutMs: 60_000, heartbeat() {}, casesInGroup: () => cases };
  try {
    for (const each of cases) statuses.push((await group.run(each, options)).status);
  } finally {
    await group.end();
  }
  return { statuses, starts: readFileSync(tally).length };
}

const POOLED = ["09/wildcard-reads", "10/wildcard-reads", "01/similar-tokens"];

test("the cases of a pool share one start", async () => {
  expect(await counted(POOLED)).toEqual({ statuses: ["pass", "pass", "pass"], starts: 1 });
});

test("a file that the server refuses fails only the case that it belongs to", async () => {
  const refusing = 'if (fs.readFileSync(process.env.CPERSONA_ACL_FILE).includes("punctuated")) process.exit(1)';
  expect(await counted(POOLED, refusing)).toEqual({ statuses: ["pass", "pass", "fail"], starts: 4 });
});

test("a pool's server has the settings of each of its cases", async () => {
  const needingBoth = 'if (!process.env.CPERSONA_AUTH_TOKEN || process.env.CPERSONA_EXPORT_DIR !== "") process.exit(1)';
  expect(await counted(["15/named-tokens-work", "14/export_memories/empty"], needingBoth)).toEqual({
    statuses: ["pass", "pass"],
    starts: 1,
  });
});

test("two cases about one bad file share its start", async () => {
  expect(await counted(["11/permission-write", "11/refusal-is-loud"])).toEqual({
    statuses: ["pass", "pass"],
    starts: 1,
  });
});

// Were it waited for, three such starts would outlast the limit on a start.
test.runIf(process.platform === "linux")("a server that lets everybody in is known by its socket", async () => {
  const facts = { acl: { startMs: 30_000, listed: [], extraTools: [] } };
  expect((await counted(["06/no-token-opted-in"], "", facts)).statuses).toEqual(["pass"]);
});

test.runIf(process.platform === "linux")("so is a server whose file lets nobody in", async () => {
  const facts = { acl: { startMs: 30_000, listed: [], extraTools: [] } };
  expect(await counted(["15/no-named-token"], "", facts)).toEqual({ statuses: ["pass"], starts: 1 });
});
