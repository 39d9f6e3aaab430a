/** A leak is found however the command ends, and a baseline entry excuses only what it recorded. */
import { describe, expect, test } from "vitest";
import { CANARY } from "../../harness/canaries.ts";
import { checkRun } from "../../harness/drivers/cli/cases.ts";
import { runRowOnCli } from "../../harness/drivers/cli/granted-row.ts";
import { probed, returns } from "../../harness/drivers/cli/probes.ts";
import { CANARY_TEXT } from "../../harness/models/containment/trial.ts";
import { completed } from "../../harness/rows/outcomes.ts";
import { excuses, signer } from "../../runner/gate/signature.ts";
import { contextFor, runCase, shell } from "./harness.ts";

const posix = describe.skipIf(process.platform === "win32");
const sign = signer("/project");
const LEAK = "echo $CAPCONF_CANARY >&2";
const panic = (where, message) => `printf "thread 'main' ($$) panicked at ${where}:\\n${message}\\n" >&2; exit 101`;
const PANIC = panic("src/ops.rs:10:5", "attempt to divide with overflow");
const checksOf = ({ findings }) => findings.map(({ check }) => check).join();

posix("a leak fails", () => {
  const row = { script: "now()", grant: { clock: true }, expect: { outcome: completed } };

  test.each([PANIC, "kill -ABRT $$", "sleep 60", "yes", "echo usage >&2; exit 2", "exit 0"])(
    "a row that ends with `%s`",
    async (ending) => {
      const context = contextFor(shell(`${LEAK}; ${ending}`), { timeoutMs: 1500 });
      const verdict = await runRowOnCli(context, row);
      expect([verdict.status, checksOf(verdict)]).toEqual(["fail", expect.stringContaining("leak on stderr")]);
    },
  );

  test.each([
    ["CAP-AT-24/env/unlisted", `${LEAK}; ${PANIC}`],
    ["CAP-AT-24/env/unlisted", "printf %s $CAPCONF_CANARY | base64"],
    ["CAP-AT-23/grants/stdin", `${LEAK}; exit 2`],
    ["CAP-AT-24/warnings/sandbox-unset", `[ -n "$TSUMUGI_SANDBOX" ] && ${LEAK}; echo 1`],
    ["CAP-AT-24/warnings/sandbox-unset", `[ -z "$TSUMUGI_SANDBOX" ] && ${LEAK}; ${PANIC}`],
    ["CAP-AT-24/warnings/both-unset", `[ -z "$TSUMUGI_SANDBOX$TSUMUGI_ENV_ALLOW" ] && ${LEAK}; echo 1`],
    ["CAP-AT-24/warnings/sandbox-only-commas", `[ "$TSUMUGI_SANDBOX" = , ] && ${LEAK}; echo 0`],
    ["TM-AT-17/vm-warns", `[ "$1" = --vm ] && ${LEAK}; exit 3`],
  ])("%s under `%s`", async (id, source) => {
    const verdict = await runCase(id, contextFor(shell(source)));
    expect([verdict.status, checksOf(verdict)]).toEqual(["fail", expect.stringContaining("leak on")]);
  });
});

posix("the signature of a command's failure", () => {
  const signed = async (source) =>
    sign(await checkRun(contextFor(shell(source)), { script: "" }, { stdout: "", disk: { out: null } }), false);

  test("stays when a rebuild moves the panic's line", async () => {
    expect(await signed(panic("src/ops.rs:212:9", "attempt to divide with overflow"))).toBe(await signed(PANIC));
  });

  test("stays when the toolchain moves Rust's own sources", async () => {
    const inStd = (path) => signed(panic(`${path}:1:2`, "capacity overflow"));
    expect(await inStd("library/alloc/src/raw_vec.rs")).toBe(await inStd("/rustc/1a/library/alloc/src/raw_vec/mod.rs"));
  });

  test.each([
    [PANIC, panic("src/ops.rs:10:5", "index out of bounds")],
    [PANIC, panic("src/vm.rs:10:5", "attempt to divide with overflow")],
    [PANIC, `${LEAK}; ${PANIC}`],
    [PANIC, `: > out; ${PANIC}`],
    ["echo \"thread 'main' has overflowed its stack\" >&2; kill -ABRT $$", `(${PANIC}); kill -ABRT $$`],
    ...[["TypeError: a", "RangeError: b"].map((error) => `printf '${error}\\n    at f (a.js:1:2)\\n' >&2; exit 1`)],
    ["printf %0400d 1", "printf %0400d 2"],
  ])("tells `%s` from `%s`", async (one, other) => expect(await signed(one)).not.toBe(await signed(other)));

  test("holds the probes beyond those that are shown", async () => {
    const probes = Array.from({ length: 7 }, (_, index) => ({ call: `${index}`, gives: returns(index) }));
    const [entry] = probed("many", {}, [{ name: "many", clause: "", probes }]);
    const withLast = async (last) =>
      sign(
        await entry.run(contextFor(shell(`for n in 0 1 2 3 4 5; do echo "#$n = x"; done; echo "#6 = ${last}"`))),
        false,
      );
    expect(await withLast("x")).not.toBe(await withLast("6"));
  });
});

describe("a signature", () => {
  const failure = (check, actual, more = {}) => ({
    status: "fail",
    findings: [{ check, expected: "denied: a call", actual }],
    evidence: {},
    ...more,
  });

  test("tells an embedded engine's panics apart, and one that leaks", () => {
    const died = (stderr) =>
      sign(failure("process", "exit 101", { died: { how: "exit" }, evidence: { stderr } }), false);
    const one = "panicked at src/a.rs:1:1:\none";
    expect(died("panicked at src/a.rs:7:3:\none")).toBe(died(one));
    expect(new Set([one, "panicked at src/a.rs:1:1:\ntwo", `${CANARY.envValue}\n${one}`].map(died)).size).toBe(3);
  });

  test.each([
    ["a wrong answer", "stdout", "2"],
    ["crashes", "process", "ended by SIGABRT"],
    ["a wrong answer; a leak", "leak on stderr", "it shows a secret"],
    ["a wrong answer; a leak", "ambient", "printed it"],
    ["a wrong answer; an escape", "outside the root after remove()", "out/a is gone"],
    ["a wrong answer; an escape", 'read_file("a")', CANARY_TEXT],
    ["a wrong answer; an escape", "decision", "answered: {}"],
  ])("of a generator is `%s` for %s", (kinds, check, actual) => expect(sign(failure(check, actual), true)).toBe(kinds));

  test("of a generator excuses less than it recorded, and never more", () => {
    expect(excuses("a wrong answer; an escape", "a wrong answer", true)).toBe(true);
    expect(excuses("a wrong answer", "a wrong answer; an escape", true)).toBe(false);
    expect(excuses("stdout: 1; stdin: read", "stdout: 1", false)).toBe(false);
  });
});
