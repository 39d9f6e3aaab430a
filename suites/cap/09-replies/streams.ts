/** CAP 7 on the command's own adapters: a stream that fails is an error, not the end of input, silence or a panic. */

import type { Verdict } from "../../../harness/case.ts";
import { inCode } from "../../../harness/drivers/cli/cases.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { type Invocation, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { isLeak } from "../../../harness/drivers/cli/judge.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Expectation, Row } from "../../../harness/rows/schema.ts";
import { attempt } from "../../../harness/rows/script.ts";

const NO_START: Verdict = {
  status: "skipped",
  reason: "the command does not start with such a stream, even for a script that does not use it",
};

function withStreams(shell: string, row: Omit<Row, "clause">): CodeEntry {
  const applies = (): boolean => process.platform !== "win32";
  const wrapper = ["sh", "-c", shell, "sh"];
  const entry = inCode({ ...row, clause: "adapter-failure-is-a-host-error", applies, wrapper });
  const run: CodeEntry["run"] = async (context) => {
    const verdict = await entry.run(context);
    if (!("findings" in verdict) || verdict.findings.some(isLeak)) return verdict;
    // A launcher may look at the streams before the engine runs. If so, it fails without any grant too.
    const idle = async (more: Invocation): Promise<number | null | undefined> =>
      (await runCli(context, { profile: "unstated", script: "let idle = 1\n", ...more })).code;
    return (await idle({ wrapper })) !== 0 && (await idle({})) === 0 ? NO_START : verdict;
  };
  return { ...entry, run };
}

/**
 * Rust takes a closed descriptor for an empty stream, so these fail in other ways. Python does not start with a folder
 * as stdin. The shell's own memory is a plain file, and reading its first page fails for as long as the shell lives.
 */
const FROM_AN_UNREADABLE_FILE = '[ -r /proc/$$/mem ] || exec "$@" <.; exec </proc/$$/mem; "$@"; exit $?';
const TO_A_PIPE_WITH_NO_READER = `trap '' PIPE; mkfifo pipe; exec 3<>pipe >pipe 3<&-; exec "$@"`;

export default cases(
  "CAP-AT-09",
  onCli([
    withStreams(FROM_AN_UNREADABLE_FILE, {
      name: "failure/real-stdin",
      twin: "CAP-AT-23/grants/stdin",
      options: ["--allow-script-stdin"],
      script: attempt("print(input())"),
      expect: { stdout: "host\n" },
    }),
    withStreams(TO_A_PIPE_WITH_NO_READER, {
      name: "failure/real-stdout",
      twin: "CAP-AT-02/write_file/granted",
      options: mountOptions("out", ".", ["write", "create"]),
      script: attempt("print(1)", 'write_file("@out/kind", e["type"])'),
      // A command that buffers its output learns of the failure only when the script has ended.
      expect: [...["io", "host"].map((kind): Expectation => ({ disk: { kind } })), { exit: "error" }],
    }),
    withStreams(FROM_AN_UNREADABLE_FILE, {
      name: "legacy/real-stdin",
      twin: "CAP-AT-24/grants/stdin",
      profile: "legacy",
      backends: "none",
      script: attempt("print(input())", 'print("caught")'),
      expect: { stdout: "caught\n" },
    }),
    {
      ...withStreams('exec "$@" >/dev/full', {
        name: "legacy/full-stdout",
        twin: "CAP-AT-24/relative/working-folder-is-the-root",
        profile: "legacy",
        backends: "none",
        env: { TSUMUGI_SANDBOX: "." },
        script: attempt("print(1)", 'write_file("caught", "")'),
        expect: [{ disk: { caught: "" } }, { exit: "error" }],
      }),
      applies: () => process.platform === "linux",
    },
  ]),
);
