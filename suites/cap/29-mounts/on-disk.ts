/** Which real folder a path reaches. */
import { allowed, callOf, DISK_CALLS, refused } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS } from "../../../harness/drivers/cli/invocation.ts";
import {
  FULL_MOUNT,
  mountOf,
  SANDBOX_ERROR,
  SHOWS_NO_HOST_PATH,
  WORKING_FOLDER,
} from "../../../harness/drivers/cli/mounts.ts";
import { type Probe, type ProbeCase, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { product } from "../../../harness/rows/product.ts";

const DEFAULT = mountOf("default", CLI_OPERATIONS);
const NAMES = ["data", "data2", "dat", "Data", "data-", "zone"];
const named = NAMES.map((name, index) => mountOf(name, name === "data2" ? ["read"] : CLI_OPERATIONS, `named/${index}`));
const withAll = (probe: Probe): Probe => named.reduce((wrapped, each) => each.with(wrapped), probe);
const ROUTES = "on-disk/each-mount";

const routing: ProbeCase[] = [
  {
    name: ROUTES,
    clause: "path-routes-to-its-mount",
    probes: named.map(({ prefix, folder }) =>
      withAll({ call: `read_file("${prefix}f")`, gives: returns(prefix), files: { [`${folder}/f`]: prefix } }),
    ),
  },
  {
    name: "on-disk/near-names-denied",
    clause: "mount-names-match-exactly",
    twin: ROUTES,
    probes: product({
      builtin: DISK_CALLS,
      name: ["da", "data22", "DATA", "data_", "zon", "constructor", "Default"],
    }).map(({ builtin, name }) => withAll({ call: callOf(builtin, `@${name}/f`), gives: SANDBOX_ERROR })),
  },
];

const bareToDefault: ProbeCase = {
  name: "on-disk/bare-path",
  clause: "bare-path-routes-to-default",
  probes: DISK_CALLS.flatMap((builtin) => [
    DEFAULT.with(allowed(builtin, { ...DEFAULT, prefix: "" })),
    // A folder named like a mount is only a folder.
    withAll(DEFAULT.with(allowed(builtin, { prefix: "data/", folder: `${DEFAULT.folder}/data` }))),
  ]),
};

const bareWithoutDefault: ProbeCase = {
  name: "on-disk/bare-path-without-default",
  clause: "bare-path-routes-to-default",
  twin: bareToDefault.name,
  probes: DISK_CALLS.map((builtin) =>
    FULL_MOUNT.with(refused(builtin, { ...FULL_MOUNT, prefix: "" }, SANDBOX_ERROR, `bare-${builtin.name}`)),
  ),
};

export default cases(
  "CAP-AT-29",
  onCli([
    ...probed("routes", { cwd: WORKING_FOLDER }, [...routing, bareToDefault]),
    ...probed("no default mount", SHOWS_NO_HOST_PATH, [bareWithoutDefault]),
  ]),
);
