/** With no option, a call is denied wherever it stands. */
import { DENIED } from "../../../harness/drivers/cli/file-probes.ts";
import { type ProbeCase, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { WITH_TRYING_MODULE } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

/** Where a call may stand. `CALL` is replaced. */
const SITES = [
  ...["map", "filter", "each"].map((builtin) => `${builtin}([1], fn(x) CALL end)`),
  "map([1], fn(x) map([1], fn(y) CALL end) end)",
  ...["[1, CALL]", '{"k": CALL}', "false or CALL", "not CALL", "to_str(CALL)", 'f"{CALL}"'],
];

const everySite = Object.entries(DENIED).map(
  ([kind, probe]): ProbeCase => ({
    name: `every-site/${kind}`,
    clause: "denial-holds-at-every-site",
    twin: `CAP-AT-23/grants/${kind}`,
    probes: SITES.map((site) => ({ ...probe, call: site.replace("CALL", probe.call) })),
  }),
);

export default cases(
  "CAP-AT-01",
  onCli([
    ...probed("every site", { expect: { leavesStdin: true, noHostPath: true } }, everySite),
    ...probed("site in a module", WITH_TRYING_MODULE, [
      {
        name: "every-site/module",
        clause: "denial-holds-at-every-site",
        twin: "CAP-AT-23/import-root/resolves",
        probes: [
          { call: "allowed_at_import", gives: returns("[]") },
          ...Object.entries(DENIED).map(([kind, probe]) => ({ ...probe, call: `try_${kind}()` })),
        ],
      },
    ]),
  ]),
);
