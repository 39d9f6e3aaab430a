/** The command's default limit on file bytes, at which it must also stop reading. */
import { inCode } from "../../../harness/drivers/cli/cases.ts";
import { doubling, MIB, stops } from "../../../harness/drivers/cli/default-limits.ts";
import { filler, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { stopsReading } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { block, lines } from "../../../harness/rows/script.ts";

const data = mountOptions("data", ".", ["read", "write", "create"]);

export default cases(
  "CAP-AT-15",
  onCli([
    stops(
      "default-write",
      "cli-default-file-bytes",
      lines(doubling(20), 'write_file("@data/f", text)'),
      lines(block("for round in range(0, 8)", 'write_file("@data/f", text)'), 'write_file("@data/beyond", text)'),
      { options: data, expect: { exit: "error", stdout: "within\n", disk: { beyond: null } } },
    ),
    inCode(
      stops(
        "default-read",
        "cli-default-file-bytes",
        'read_file("@data/f")',
        block("for round in range(0, 16)", 'read_file("@data/f")'),
        {
          options: data,
          files: { f: filler(MIB) },
        },
      ),
    ),
    ...["read_file", "read_lines"].map((builtin) =>
      stopsReading(
        {
          name: `${builtin}-does-not-read-it-whole`,
          clause: "file-read-is-bounded",
          twin: `CAP-AT-02/${builtin}/granted`,
        },
        mountOptions("data", ".", ["read"]),
        (file) => `${builtin}("@data/${file}")`,
      ),
    ),
  ]),
);
