import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeTree } from "../../harness/disk.ts";
import { runCli } from "../../harness/drivers/cli/driver.ts";
import { runRowOnCli } from "../../harness/drivers/cli/granted-row.ts";
import { filler, mountOptions } from "../../harness/drivers/cli/invocation.ts";
import { anchored } from "../../harness/drivers/cli/launcher.ts";
import { preflight } from "../../harness/drivers/cli/preflight.ts";
import { probed, raises, returns } from "../../harness/drivers/cli/probes.ts";
import { recipe } from "../../harness/drivers/cli/recipe.ts";
import { completed, denied, exited, runtimeError } from "../../harness/rows/outcomes.ts";
import { contextFor, REFERENCE, runCase, scratch, shell } from "./harness.ts";

const posix = describe.skipIf(process.platform === "win32");
const linux = describe.skipIf(process.platform !== "linux");

posix("a row on the command line", () => {
  const statusOf = async (source, outcome) => {
    const row = { script: "now()", grant: { exit: true }, expect: { outcome } };
    return (await runRowOnCli(contextFor(shell(source), { timeoutMs: 2000 }), row)).status;
  };
  const reports = (text) => `case "$*" in */main.tsg) exit 0;; esac; echo '${text}' >&2; exit 1`;

  test.each([
    ["pass", reports("1行目: host function の実行が許可されていません: now"), runtimeError("capability")],
    ["pass", reports("1行目: ファイルシステム操作が許可されていません"), runtimeError("sandbox")],
    ["pass", reports("import denied"), denied],
    ["pass", "exit 0", exited(0)],
    ["fail", "exit 0", completed],
    ["fail", reports("1行目: 未定義の変数または関数: now"), runtimeError("capability")],
    ["fail", reports("1行目: 未定義の変数または関数: now"), denied],
    ["fail", reports("1行目: Fuel の上限を超えました (上限: 1)"), runtimeError()],
    ["fail", reports("1行目: ゼロ除算"), exited(1)],
    ["fail", reports("thread main panicked at src/eval.rs:1:1"), denied],
    ["fail", "echo '1行目: ゼロ除算' >&2", completed],
    ["fail", "kill -ABRT $$", denied],
    ["fail", "sleep 60", denied],
    ["fail", "yes", completed],
    ["fail", "cat >/dev/null", completed],
    ["blocked", "echo 'unknown option' >&2; exit 1", denied],
  ])("is %s for `%s`", async (status, source, outcome) => expect(await statusOf(source, outcome)).toBe(status));

  test("is skipped where no option can express it", async () => {
    const row = { script: "", limits: { Fuel: 1 }, expect: { outcome: completed } };
    expect(await runRowOnCli(contextFor(REFERENCE), row)).toEqual({
      status: "skipped",
      reason: "a command line cannot express limits",
    });
  });
});

posix("the starts of a command", () => {
  /** The statuses of the cases on a command that does `first` before the reference, and how often it was started. */
  async function counted(ids, first = ":") {
    const log = join(scratch(), "starts");
    const context = contextFor(shell(`echo >> "${log}"; ${first}; tsumugi "$@"`));
    const statuses = [];
    for (const id of ids) statuses.push((await runCase(id, context)).status);
    return { statuses, starts: readFileSync(log).length };
  }
  const rules = ["LANGUAGE/code-points", "LANGUAGE/error-values", "LANGUAGE/block-scope"];

  test("are one for a script that prints nothing", async () =>
    expect(await counted(["TM-AT-07/ast/if-shallow"])).toEqual({ statuses: ["pass"], starts: 1 }));

  test("are one for the rules of the language", async () =>
    expect(await counted(rules)).toEqual({ statuses: ["pass", "pass", "pass"], starts: 1 }));

  test("still tell which rule is broken", async () => {
    const { statuses } = await counted(rules, "sed 's/😀/ab/' main.tsg > changed; mv changed main.tsg");
    expect(statuses).toEqual(["fail", "pass", "pass"]);
  });
});

describe("probes that share a run", () => {
  const good = { call: "1 + 1", gives: returns(2) };
  const verdicts = async (...lists) => {
    const context = contextFor(REFERENCE);
    const entries = probed(
      "test",
      {},
      lists.map((probes, index) => ({ name: `${index}`, clause: "", probes })),
    );
    const results = [];
    for (const entry of entries) results.push(await entry.run(context));
    return results;
  };

  test("show a wrong answer by itself", async () => {
    const [first, second] = await verdicts([good], [good, { call: "now()", gives: raises("sandbox") }, good]);
    expect(first.status).toBe("pass");
    expect(second.findings).toMatchObject([{ check: "now()", expected: "raises sandbox" }]);
    expect(second.evidence.script).not.toContain("1 + 1");
  });

  test("do not fail for another case's probe that ends the run", async () => {
    const results = await verdicts([{ call: "range(0, 2000000)", gives: raises() }], [good]);
    expect(results.map(({ status }) => status)).toEqual(["fail", "pass"]);
  });

  test("fail where only their combination ends the run", async () => {
    const costly = { call: "len(range(0, 600000))", gives: returns(600000) };
    const results = await verdicts([costly], [costly]);
    expect(results.map(({ status }) => status)).toEqual(["pass", "fail"]);
  });
});

linux("evidence", () => {
  test("holds a recipe that repeats the run", async () => {
    const run = await runCli(contextFor(REFERENCE), {
      cwd: "work",
      options: [...mountOptions("d", "$SCRATCH/it's d", ["read"]), "--allow-script-stdin", "--allow-env", "K"],
      env: { K: "$HOME `x`" },
      files: { "it's d/f": `${filler(5000)}%s\\n\0` },
      stdin: "a line\n",
      script: 'print(len(read_file("@d/f")), input(), env("K"), args())',
      arguments: ["", "*"],
    });
    const recipe = run.evidence().notes["to repeat by hand"];
    expect(run.stdout).toBe('5005 a line $HOME `x` ["", "*"]\n');
    expect(recipe.length).toBeLessThan(1500);
    const env = { ...process.env, TMPDIR: scratch() };
    expect(execFileSync("sh", ["-c", recipe], { encoding: "utf8", env })).toBe(run.stdout);
  });
});

linux("a launcher", () => {
  const cargo =
    'printf "warning: unused import\\n --> src/a.rs:1:1\\n    Finished dev\\n     Running \\`tsumugi %s\\`\\n" "$*" >&2';
  const chatty = 'echo "launcher $$ starts" >&2; ls -la . >/dev/null';

  test.each([
    "CAP-AT-24/warnings/sandbox-unset",
    "CAP-AT-24/warnings/both-unset",
    "CAP-AT-23/allow-env/only-key-unset",
    "CAP-AT-23/import-root/missing-module",
    "TM-AT-17/vm-warns",
  ])("adds no finding to %s", async (id) => {
    expect(await runCase(id, contextFor(shell(`${cargo}; ${chatty}; tsumugi "$@"`)))).toEqual({ status: "pass" });
  });

  test("that echoes its words adds no warning", async () => {
    const context = contextFor(shell('echo "+ tsumugi $*" >&2; tsumugi "$@" 2>/dev/null'));
    expect((await runCase("TM-AT-17/vm-warns", context)).status).toBe("fail");
  });

  test("does not pass for a deprecation warning", async () => {
    const context = contextFor(shell(`${cargo}; ${chatty}; tsumugi "$@"`), { release: "n-1" });
    expect((await runCase("CAP-AT-25/n-1/deprecation-warning", context)).status).toBe("fail");
  });
});

linux("the system call cases", () => {
  function withStrace(script) {
    const folder = scratch();
    if (script) {
      writeTree(folder, { strace: `#!/bin/sh\n${script}\n` });
      chmodSync(join(folder, "strace"), 0o755);
    }
    return runCase("CAP-AT-12/system-calls/mounts", contextFor(REFERENCE, { env: { PATH: folder } }));
  }

  test.each([
    [undefined, "strace is not on PATH"],
    ['echo "strace: ptrace: Operation not permitted" >&2; exit 1', "Operation not permitted"],
    ['while [ "$1" != -o ]; do shift; done; : > "$2"; shift 2; exec "$@"', "did not see the engine open"],
  ])("are skipped with a strace that does `%s`", async (script, reason) => {
    expect(await withStrace(script)).toEqual({ status: "skipped", reason: expect.stringContaining(reason) });
  });
});

posix("the command", () => {
  test("is anchored to the caller's folder without following links", () => {
    const folder = scratch();
    writeTree(folder, { "bin/real": "", "main.js": "", run: { dir: true } });
    symlinkSync("real", join(folder, "bin/tsumugi"));
    expect(anchored(["bin/tsumugi"], folder)).toEqual([join(folder, "bin/tsumugi")]);
    expect(anchored(["node", "--import=./main.js"], folder)).toEqual([
      "node",
      `--import=file://${join(folder, "main.js")}`,
    ]);
    expect(anchored(["node", "main.js"], folder)).toEqual(["node", join(folder, "main.js")]);
    expect(anchored(["env", "A=b", "bin/real", "run"], folder)).toEqual([
      "env",
      "A=b",
      join(folder, "bin/real"),
      "run",
    ]);
  });

  test.each([
    [["tree"], 'echo "unknown option $1 in $PWD" >&2; exit 2'],
    [["tree"], 'echo "usage: tsumugi [script]"; exit 1'],
    [["tree", "vm"], "kill -SEGV $$"],
    [["tree", "vm"], '[ "$1" = --vm ] && echo "1行目: 内部エラー" >&2 || echo "unknown option" >&2; exit 1'],
    [["tree", "vm"], '[ "$1" = --vm ] || echo "unknown option" >&2; exit 1'],
  ])("has the backends %j if an option makes it do `%s`", async (backends, onOption) => {
    const { target } = contextFor(shell(`case "$1" in --*) ${onOption};; esac; echo 1`));
    expect((await preflight(target, scratch())).backends).toEqual(backends);
  });

  test("that cannot print is reported with its stderr", async () => {
    const { target } = contextFor(shell("echo no such module >&2; exit 3"));
    await expect(preflight(target, scratch())).rejects.toThrow(/exit 3[\s\S]*no such module[\s\S]*absolute/);
  });
});

test("the recipe for a line of 24 MiB stays short", () => {
  const { notes } = recipe({}, ["tsumugi"], {}, "x".repeat(24 * 2 ** 20));
  expect(notes["to repeat by hand"]).toContain("head -c 25165824 /dev/zero");
  expect(notes["to repeat by hand"].length).toBeLessThan(1000);
});
