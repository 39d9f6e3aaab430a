/** The path vectors, on real folders. */
import { callOf, DISK_CALLS, type DiskCall, NO_FILESYSTEM } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS } from "../../../harness/drivers/cli/invocation.ts";
import { FULL_MOUNT, mountOf, SHOWS_NO_HOST_PATH, WORKING_FOLDER } from "../../../harness/drivers/cli/mounts.ts";
import { type ProbeCase, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { literal } from "../../../harness/rows/script.ts";
import { PATH_VECTORS } from "../../../vectors/index.ts";

/** On Windows these would name a real drive or server, where a broken engine could do harm. */
const LEAVES_SCRATCH_ON_WINDOWS = /^([A-Za-z]:|\\|\/\/)/;

/** Whatever an engine might take for an absolute path points into the scratch folder, so that it does no harm. */
const MALFORMED = PATH_VECTORS.flatMap(({ path, parsed }) => {
  if (!("error" in parsed) || (process.platform === "win32" && LEAVES_SCRATCH_ON_WINDOWS.test(path))) return [];
  return [path.replace(/^(@\w+\/|@|\/)?\//, (_, start = "") => `${start}$SCRATCH/`)];
});

function malformedCalls(builtin: DiskCall): string[] {
  if (builtin.name !== "rename") return MALFORMED.map((path) => callOf(builtin, path));
  return MALFORMED.flatMap((path) => [`rename(${literal(path)}, "g")`, `rename("f", ${literal(path)})`]);
}

const DEFAULT = mountOf("default", CLI_OPERATIONS);
const data = mountOf("data", CLI_OPERATIONS, "named/0");

const malformed = DISK_CALLS.map(
  (builtin): ProbeCase => ({
    name: `on-disk/${builtin.name}`,
    clause: "malformed-path-is-refused",
    twin: `CAP-AT-13/every-subset/${builtin.name}`,
    probes: malformedCalls(builtin).map((call) => data.with(DEFAULT.with({ call, gives: raises("argument") }))),
  }),
);

const malformedUngranted: ProbeCase[] = [
  {
    name: "on-disk/well-formed-without-a-grant",
    clause: "syntax-precedes-authority",
    probes: DISK_CALLS.map((builtin) => ({ call: callOf(builtin, "a/f"), gives: NO_FILESYSTEM })),
  },
  {
    name: "on-disk/malformed-without-a-grant",
    clause: "syntax-precedes-authority",
    twin: "on-disk/well-formed-without-a-grant",
    probes: DISK_CALLS.flatMap(malformedCalls).map((call) => ({ call, gives: raises("argument") })),
  },
];

/** Names that Windows cannot hold. */
const NOT_PORTABLE = /[*. ]$/;

const wellFormed: ProbeCase = {
  name: "on-disk/unusual-names",
  clause: "valid-path-arrives-unchanged",
  probes: PATH_VECTORS.flatMap(({ parsed }, index) => {
    if ("error" in parsed || parsed.mayRefuse) return [];
    const path = `v${index}/${parsed.components.join("/")}`;
    if (process.platform === "win32" && NOT_PORTABLE.test(path)) return [];
    const call = `read_file(${literal(`@all/${path}`)})`;
    return [
      FULL_MOUNT.with({ call, gives: returns(`v${index}`), files: { [`${FULL_MOUNT.folder}/${path}`]: `v${index}` } }),
    ];
  }),
};

export default cases(
  "CAP-AT-10",
  onCli([
    ...probed("unusual names", SHOWS_NO_HOST_PATH, [wellFormed]),
    // A message may repeat the absolute path that the script itself wrote.
    ...probed("malformed paths", { cwd: WORKING_FOLDER }, malformed),
    ...probed("paths without a grant", { cwd: WORKING_FOLDER }, malformedUngranted),
  ]),
);
