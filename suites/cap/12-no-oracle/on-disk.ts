/** On real folders, a denial reads the same whether or not the path exists. */
import { callOf, DISK_CALLS, NOT_DONE, refusedAlike } from "../../../harness/drivers/cli/file-probes.ts";
import { under } from "../../../harness/drivers/cli/invocation.ts";
import {
  FULL_MOUNT,
  mountLacking,
  SANDBOX_ERROR,
  SHOWS_NO_HOST_PATH,
  WORKING_FOLDER,
} from "../../../harness/drivers/cli/mounts.ts";
import { type Probe, type ProbeCase, probed } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

const unmounted = { prefix: "@unmounted/", folder: "unmounted" };

const oracles = DISK_CALLS.map((builtin): ProbeCase => {
  const denying = mountLacking(...builtin.needs);
  return {
    name: `on-disk/${builtin.name}`,
    clause: "denial-hides-existence",
    twin: `CAP-AT-13/every-subset/${builtin.name}`,
    probes: [
      ...refusedAlike(builtin, denying, SANDBOX_ERROR).map(denying.with),
      ...[unmounted, { prefix: "", folder: WORKING_FOLDER }].flatMap((place) =>
        refusedAlike(builtin, place, SANDBOX_ERROR).map(FULL_MOUNT.with),
      ),
    ],
  };
});

function notDone(call: string, files: Probe["files"] = {}): Probe {
  return FULL_MOUNT.with({ call, gives: NOT_DONE, files: under(FULL_MOUNT.folder, files) });
}

const failures: ProbeCase = {
  name: "on-disk/failures-inside-a-root",
  clause: ["not-found-only-inside-a-root", "errors-hold-no-host-path"],
  probes: DISK_CALLS.flatMap((builtin) => [
    ...(builtin.needs.includes("create") && builtin.name !== "rename" ? [] : [notDone(callOf(builtin, "@all/absent"))]),
    notDone(callOf(builtin, "@all/plain/below"), { plain: "a file" }),
  ]),
};

export default cases("CAP-AT-12", onCli(probed("denials on disk", SHOWS_NO_HOST_PATH, [...oracles, failures])));
