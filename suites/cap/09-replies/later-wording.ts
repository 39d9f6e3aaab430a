/** Revision 2026-11-21 has one message for every filesystem denial, which no longer names the operation. */
import { FILE_OPERATIONS, mount } from "../../../harness/catalog/operations.ts";
import { attempt, cases, completed, lines } from "../../../harness/rows/index.ts";

const CALLS = [...FILE_OPERATIONS.map(({ call }) => call), 'remove_tree("d")'];

export default cases("CAP-AT-09", [
  {
    name: "wording/sandbox-is-fixed",
    clause: "sandbox-error-has-one-message",
    twin: "CAP-AT-02/read_file/granted",
    grant: { mounts: { other: mount(["Read"]) }, stdout: true },
    script: lines(...CALLS.map((call) => attempt(call, 'print(e["message"])'))),
    expect: { outcome: completed, stdout: "ファイルシステム操作が許可されていません\n".repeat(CALLS.length) },
    cli: true,
  },
]);
