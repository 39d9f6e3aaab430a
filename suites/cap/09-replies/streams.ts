/** CAP 7 on the command's own adapters: a stream that fails is an error, not the end of input, silence or a panic. */

import { type CommandRow, commandCases } from "../../../harness/drivers/cli/cases.ts";
import { mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import type { Expected } from "../../../harness/drivers/cli/judge.ts";
import { attempt } from "../../../harness/rows/script.ts";

function withStreams(name: string, twin: string, shell: string): Omit<CommandRow, "expect"> {
  return {
    name: `failure/${name}`,
    clause: "adapter-failure-is-a-host-error",
    twin,
    applies: () => process.platform !== "win32",
    wrapper: ["sh", "-c", shell, "sh"],
  };
}

/** Rust takes a closed descriptor for an empty stream, so these fail in other ways. */
const FROM_A_FOLDER = 'exec "$@" <.';
const TO_A_PIPE_WITH_NO_READER = `trap '' PIPE; mkfifo pipe; exec 3<>pipe >pipe 3<&-; exec "$@"`;

export default commandCases("CAP-AT-09", [
  {
    ...withStreams("real-stdin", "CAP-AT-23/grants/stdin", FROM_A_FOLDER),
    options: ["--allow-script-stdin"],
    script: attempt("print(input())"),
    expect: { stdout: "host\n" },
  },
  {
    ...withStreams("real-stdout", "CAP-AT-02/write_file/granted", TO_A_PIPE_WITH_NO_READER),
    options: mountOptions("out", ".", ["write", "create"]),
    script: attempt("print(1)", 'write_file("@out/kind", e["type"])'),
    // A command that buffers its output learns of the failure only when the script has ended.
    expect: [...["io", "host"].map((kind): Expected => ({ files: { kind } })), { exit: "error" }],
  },
]);
