/** A builtin's request is fixed. Whatever the adapter's reason for failing it, no other request takes its place. */
import type { HostFailure, HostMethod } from "../../../adapter/host.ts";
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { hostError } from "../../../fakes/host.ts";
import { FILE_OPERATIONS, mount } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { matchesCall, significantCalls } from "../../../harness/rows/calls.ts";
import { block, cases, completed, type Run } from "../../../harness/rows/index.ts";

/** Failures that a shell's tools work around. No document fixes a code, so each has its common spellings. */
const CODES = [
  "crosses_devices cross_device exdev",
  "already_exists eexist",
  "is_a_directory is_directory eisdir",
  "not_a_directory not_directory enotdir",
  "directory_not_empty not_empty enotempty",
  "permission_denied eacces eperm",
  "unsupported not_supported enotsup",
  "not_found enoent io_error",
].flatMap((spellings) => spellings.split(" "));

const FAILURES: HostFailure[] = [...CODES.map((code) => hostError(code)), { status: "notFound" }];

/** The call is made once for each failure. `requests` are the ones that it may make. */
function failingInTurn(label: string, { script, grant }: Run, method: HostMethod, requests: string[]): Cell {
  const inject = FAILURES.map((reply, index) => ({ method, nth: index + 1, reply }));
  const repeated = block(`for i in range(0, ${FAILURES.length})`, tried(script));
  return [
    `${label}, when ${method} fails`,
    async (session) => {
      await session.build();
      const seen = await session.run({ script: repeated, grant, inject });
      session.given(seen, { outcome: completed });
      const made = significantCalls(seen.calls, requests, false);
      const others = made.filter((line) => !requests.some((request) => matchesCall(line, request)));
      if (!session.equal("other requests", [...new Set(others)], [])) return;
      // Only of a rename is it said that there is one call. Any other may be tried again.
      if (method === "dir.rename") session.equal("rename calls", made.length, FAILURES.length);
      else session.check("requests", made.length > 0, "at least one", "none");
    },
  ];
}

/** With all operations too, since a fallback may well check its own authority. */
function withinAMount(): Cell[] {
  return FILE_OPERATIONS.flatMap(({ name, call, calls, methods, file }) =>
    [file.needs, FS_OPERATIONS].flatMap((operations) => {
      const run = { script: call, grant: { mounts: { default: mount(operations) } } };
      return methods.map((method) => failingInTurn(`${name} with ${operations.join("+")}`, run, method, calls));
    }),
  );
}

function betweenMounts(): Cell[] {
  return ["f", "d"].map((entry) => {
    const grant = { mounts: { from: mount(), to: mount(undefined, {}) } };
    const script = `rename("@from/${entry}", "@to/moved")`;
    return failingInTurn(script, { script, grant }, "dir.rename", [`dir.rename @from/${entry} @to/moved`]);
  });
}

export default cases("CAP-AT-13", [
  everyCellOnce({ name: "no-fallback", clause: "operations-suffice", twin: "CAP-AT-02/rename/granted" }, () => [
    ...withinAMount(),
    ...betweenMounts(),
  ]),
]);
