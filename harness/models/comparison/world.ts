/** The host that every compared program runs in, on either surface: some things granted, some denied, one failing. */
import { hostError } from "../../../fakes/host.ts";
import type { Tree } from "../../../fakes/tree.ts";
import { CLI_OPERATIONS, type Invocation, mountOptions, SCRATCH, under } from "../../drivers/cli/invocation.ts";
import type { FunctionSpec, Run } from "../../rows/schema.ts";

/** Through an adapter, this line ends one run and begins another on the same context. */
export const NEXT_RUN = "# next run";

const WORK: Tree = { "log.txt": "", "sub/b.txt": "b", "sub/a.txt": "a" };
const READ_ONLY: Tree = { "a.txt": "text" };
const MODULE = 'print("loaded")\nfn tenth(x)\n  return 10 / abs(x)\nend\n';
const STDIN = "first\nsecond\n";
const ENVIRONMENT = { NAME: "value" };

export const HOST_FUNCTIONS: FunctionSpec[] = ["host_echo", "host_failing", "host_denied"].map((name) => ({
  name,
  arity: { kind: "Exact", count: 1 },
  cost: { baseFuel: "3", perArgumentFuel: "2", perValueUnitFuel: "1", maxResultBytes: null },
  returns: "arguments",
}));

/** The clock and `host_denied` are withheld. */
export const EMBEDDED: Required<Pick<Run, "grant" | "inject">> = {
  grant: {
    env: ENVIRONMENT,
    stdin: STDIN,
    stdout: true,
    exit: true,
    mounts: {
      default: { operations: ["Read", "Write", "Create", "Delete", "Metadata", "List"], files: WORK },
      ro: { operations: ["Read", "Metadata"], files: READ_ONLY },
    },
    modules: { "@lib/m.tsg": MODULE },
    functions: ["host_echo", "host_failing"],
  },
  inject: [{ method: "function.call", target: "host_failing", reply: hostError("unavailable") }],
};

/** For a command that takes no capability options: whatever its default profile allows, in the scratch folder. */
export const PLAIN_COMMAND: Invocation = {
  profile: "unstated",
  cwd: "work",
  files: { ...under("work", WORK), ...under("ro", READ_ONLY), "lib/m.tsg": MODULE },
  stdin: STDIN,
  env: ENVIRONMENT,
};

export const SAFE_COMMAND: Invocation = {
  ...PLAIN_COMMAND,
  options: [
    ...["--allow-env", "NAME", "--allow-script-stdin", "--allow-exit", "--allow-import-root", `lib=${SCRATCH}/lib`],
    ...mountOptions("default", `${SCRATCH}/work`, CLI_OPERATIONS),
    ...mountOptions("ro", `${SCRATCH}/ro`, ["read", "metadata"]),
  ],
};
