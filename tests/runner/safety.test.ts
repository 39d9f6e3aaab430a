import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { shellWord } from "../../harness/process/secrets.ts";
import { Supervised } from "../../harness/process/supervised.ts";
import { runTarget } from "../../runner/run.ts";
import { capconf, folderWith, RUNNER, TOY, toyTable } from "./helpers.ts";

const CASE = "CAP-AT-18/legacy/code-256";
const ONE_CASE = { only: [CASE], backend: "tree", release: "n-1", jobs: 1 } as const;
/** Passes the preflight, and then does `rest`. */
const engine = (rest: string) => `grep -qx 'print(1)' main.tsg && { echo 1; exit 0; }\n${rest}\n`;
const run = promisify(execFile);

function pidsIn(folder: string): number[] {
  return readFileSync(join(folder, "pids"), "utf8").trim().split("\n").map(Number);
}

function isAlive(pid: number): boolean {
  try {
    return !/State:\s+Z/.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

describe.skipIf(process.platform !== "linux")("nothing that a target started outlives it", () => {
  const stubborn = `sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 300'`;

  test.each([
    ["timeout", `timeout 300 ${stubborn} & wait`],
    ["setsid, orphaned", `setsid -f ${stubborn}; sleep 300`],
    ["setsid, with an empty environment", `env -i setsid ${stubborn} & wait`],
  ])("behind %s", async (_, script) => {
    const cwd = folderWith();
    const launcher = new Supervised(["sh", "-c", script], { cwd, stdio: "ignore" });
    await vi.waitUntil(() => readdirSync(cwd).includes("pids") && pidsIn(cwd)[0], { timeout: 60_000 });
    expect(pidsIn(cwd).filter(isAlive)).toHaveLength(1);
    await launcher.stop();
    expect(pidsIn(cwd).filter(isAlive)).toEqual([]);
  });

  test("a launcher has time to clean up", async () => {
    const cwd = folderWith();
    const script = "trap 'sleep 0.2; touch cleaned; exit' TERM; touch ready; sleep 300 & wait";
    const launcher = new Supervised(["sh", "-c", script], { cwd, stdio: "ignore" });
    await vi.waitUntil(() => readdirSync(cwd).includes("ready"), { timeout: 60_000 });
    await launcher.stop();
    expect(readdirSync(cwd)).toContain("cleaned");
  });

  test("a daemon that a command left is ended with the run", async () => {
    const cwd = folderWith({ "e.sh": engine('setsid sleep 300 >/dev/null 2>&1 &\necho $! >> "$(dirname "$0")/pids"') });
    await runTarget({ ...ONE_CASE, only: [CASE], cli: "sh ./e.sh", cwd });
    expect(pidsIn(cwd).length).toBeGreaterThan(0);
    expect(pidsIn(cwd).filter(isAlive)).toEqual([]);
  });
});

describe.skipIf(process.platform === "win32")("the values of a target's variables", () => {
  const TELLS_ALL = engine('echo "$LICENSE $TOKEN"; echo "using $LICENSE and $TOKEN" >&2; exit 3');

  test("are in no report, though the engine prints them", async () => {
    const cwd = folderWith({
      "e.sh": TELLS_ALL,
      "capconf.yaml": "cli: { command: 'true', env: { LICENSE: first-private-value } }",
    });
    const options = ["--engine", ".", "--cli", "env 'TOKEN=second private' sh ./e.sh", "--release", "n-1"];
    const { code, stdout } = await capconf(cwd, ...options, "--only", CASE, "--backend", "tree", "--out", "out");
    const files = readdirSync(join(cwd, "out"), { withFileTypes: true }).filter((entry) => entry.isFile());
    const everything = [stdout, ...files.map(({ name }) => readFileSync(join(cwd, "out", name), "utf8"))].join("\n");
    expect(code).toBe(1);
    expect(everything).toContain("LICENSE");
    expect(everything).not.toMatch(/first-private|second private/);
  });

  test("are not in the error of a target that does not start", async () => {
    const cwd = folderWith({ "e.sh": 'echo "bad key $TOKEN" >&2; exit 3' });
    for (const option of ["--cli", "--adapter", "--mcp"]) {
      const only = option === "--mcp" ? "ACL-AT-01/named-tokens" : "CAP-AT-06/denied";
      const { code, stderr } = await capconf(cwd, option, "env TOKEN=sk-private sh ./e.sh", "--only", only);
      expect([code, stderr]).toEqual([2, expect.stringContaining("TOKEN")]);
      expect(stderr).not.toContain("sk-private");
    }
  });

  test("come from the shell in a rerun command", async () => {
    const cwd = folderWith({ "e.sh": engine("exit 3") });
    const env = { ...process.env, CI_SECRET: "a private value" };
    const cli = "env 'TOKEN=a private value' FLAVOUR=x sh ./e.sh";
    const { cases } = await runTarget({ ...ONE_CASE, only: [CASE], cli, cwd, env });
    const argument = /--cli (".*")/.exec(cases[0]?.rerun ?? "")?.[1];
    const echo = (more = {}) => run("sh", ["-c", `printf %s ${argument}`], { env: { ...env, ...more } });
    expect((await echo({ FLAVOUR: "x" })).stdout).toBe("env 'TOKEN=a private value' 'FLAVOUR=x' sh ./e.sh");
    await expect(echo()).rejects.toThrow("FLAVOUR");
  });

  test.each(["--env=KEY=private", "export KEY='private one'; exec server", "KEY=private"])(
    "are cut from %s",
    (word) => {
      expect(shellWord(word)).toMatch(/KEY=.*\$\{KEY\?\}/);
      expect(shellWord(word)).not.toMatch(/private|one/);
    },
  );
});

describe.skipIf(process.platform === "win32")("a temporary folder that cannot be written", () => {
  test("ends the run as it starts", async () => {
    const cwd = folderWith({ "t.json": toyTable("ok") });
    const limited = ["-c", `trap '' XFSZ; ulimit -f 200; exec "$@"`, "sh", process.execPath, ...RUNNER];
    const running = run("sh", [...limited, "--engine", TOY, "--cases", "t.json"], { cwd });
    await expect(running).rejects.toMatchObject({ code: 2, stderr: expect.stringMatching(/temporary folder.*EFBIG/) });
  });

  test.skipIf(process.platform !== "linux")("is not a case's failure", async () => {
    const table = `import { writeFileSync } from "node:fs";
      export default [{ id: "CAP-AT-01/writes", surface: "embedding", clauses: ["default-set-is-empty"], backends: "none",
        run: async () => writeFileSync("/dev/full", "text") }];`;
    const running = runTarget({ engine: TOY, cases: ["t.mjs"], cwd: folderWith({ "t.mjs": table }), jobs: 1 });
    await expect(running).rejects.toThrow(/temporary folder.*ENOSPC/);
  });
});
