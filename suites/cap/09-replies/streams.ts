/** CAP 7 on the command's own adapters: a stream that fails is an error, not the end of input, silence or a panic. */
import { inCode } from "../../../harness/drivers/cli/cases.ts";
import { mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Expectation, Row } from "../../../harness/rows/schema.ts";
import { attempt } from "../../../harness/rows/script.ts";

function withStreams(shell: string, row: Omit<Row, "clause">): CodeEntry {
  const applies = (): boolean => process.platform !== "win32";
  return inCode({ ...row, clause: "adapter-failure-is-a-host-error", applies, wrapper: ["sh", "-c", shell, "sh"] });
}

/** Rust takes a closed descriptor for an empty stream, so these fail in other ways. */
const FROM_A_FOLDER = 'exec "$@" <.';
const TO_A_PIPE_WITH_NO_READER = `trap '' PIPE; mkfifo pipe; exec 3<>pipe >pipe 3<&-; exec "$@"`;

export default cases(
  "CAP-AT-09",
  onCli([
    withStreams(FROM_A_FOLDER, {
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
    withStreams(FROM_A_FOLDER, {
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
