/** The builtins pass on each field of an adapter's metadata and listing, whatever its value (CAP 8.3). */

import type { PublicMetadata } from "../../../adapter/host.ts";
import { ENTRY_KINDS } from "../../../adapter/names.ts";
import { mount } from "../../../harness/catalog/operations.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, type Expectation, product, runtimeError } from "../../../harness/rows/index.ts";

const grant = { mounts: { default: mount() }, stdout: true };
const SIZES = [0n, 2n ** 31n, 2n ** 32n + 1n, 2n ** 53n + 1n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n];

async function answers(session: Session, value: PublicMetadata, script: string, expect: Expectation): Promise<boolean> {
  session.notes.metadata = JSON.stringify(value);
  const inject = [{ method: "dir.metadata" as const, reply: { status: "ok" as const, value } }];
  return session.expect(await session.run({ script, grant, inject }), expect);
}

async function kinds(session: Session): Promise<void> {
  await session.build();
  const script = 'print(path_exists("f"), is_file("f"), is_dir("f"))';
  // What a final link counts as is open.
  for (const { kind, readonly } of product({
    kind: ["File", "Directory", "Other"] as const,
    readonly: [false, true],
  })) {
    const stdout = `true ${kind === "File"} ${kind === "Directory"}\n`;
    if (!(await answers(session, { kind, sizeBytes: "0", readonly }, script, { stdout }))) return;
  }
}

async function sizes(session: Session): Promise<void> {
  await session.build();
  for (const size of SIZES) {
    const expect = size < 2n ** 63n ? { stdout: `${size}\n` } : { outcome: runtimeError("int_overflow") };
    const value = { kind: "File", sizeBytes: String(size), readonly: false } as const;
    if (!(await answers(session, value, 'print(file_size("f"))', expect))) return;
  }
}

const common = { clause: "file-results-are-the-adapters", twin: "CAP-AT-02/file_size/granted" };
const entries = ENTRY_KINDS.flatMap((kind) => [kind, `.${kind}`].map((name) => ({ name, kind })));

export default cases("CAP-AT-13", [
  { ...common, name: "fields/kind", play: kinds },
  { ...common, name: "fields/size", play: sizes },
  {
    ...common,
    name: "fields/entries-of-each-kind",
    grant,
    inject: [{ method: "dir.list", reply: { status: "ok", value: { entries } } }],
    script: 'print(join(list_dir("d"), " "))',
    expect: {
      outcome: completed,
      stdout: `${entries
        .map(({ name }) => name)
        .sort()
        .join(" ")}\n`,
    },
  },
]);
