/** The filesystem matrices of CAP 8, whole, on real folders. */
import {
  allowed,
  DISK_CALLS,
  type DiskCall,
  FAILS,
  refused,
  wideRemovals,
} from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, under } from "../../../harness/drivers/cli/invocation.ts";
import {
  FULL_MOUNT,
  type Mount,
  mountLacking,
  mountOf,
  SANDBOX_ERROR,
  SHOWS_NO_HOST_PATH,
} from "../../../harness/drivers/cli/mounts.ts";
import { type Probe, type ProbeCase, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { absolutePlace, legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { product, subsets } from "../../../harness/rows/product.ts";
import { literal } from "../../../harness/rows/script.ts";

function permits({ operations }: Mount, { needs }: DiskCall): boolean {
  return needs.every((operation) => operations.includes(operation));
}

const EVERY_SUBSET = subsets(CLI_OPERATIONS)
  .slice(1)
  .map((operations) => mountOf(operations.map((operation) => operation.slice(0, 4)).join("-"), operations));

const matrix = DISK_CALLS.flatMap((builtin): ProbeCase[] => {
  const name = `every-subset/${builtin.name}`;
  const [granted, lacking] = [true, false].map((wanted) =>
    EVERY_SUBSET.filter((each) => permits(each, builtin) === wanted),
  );
  const creates = builtin.needs.includes("write") ? [{ ...builtin, before: {}, after: { "": "new" } }] : [];
  const leafOf = (variant: DiskCall): string => (variant === builtin ? builtin.name : `${builtin.name}-new`);
  const probesOn = (mounts: Mount[] = [], probe: (variant: DiskCall, on: Mount) => Probe): Probe[] =>
    product({ on: mounts, variant: [builtin, ...creates] }).map(({ on, variant }) => on.with(probe(variant, on)));
  return [
    {
      name,
      clause: "operations-suffice",
      probes: probesOn(granted, (variant, on) => allowed(variant, on, leafOf(variant))),
    },
    {
      name: `${name}-denied`,
      clause: [
        "missing-operation-is-a-sandbox-error",
        ...(creates.length > 0 ? ["upsert-needs-write-and-create"] : []),
      ],
      twin: name,
      probes: probesOn(lacking, (variant, on) => refused(variant, on, SANDBOX_ERROR, leafOf(variant))),
    },
  ];
});

/** A rename that must change nothing. */
function keptApart(leaf: string, from: Mount, to: Mount, gives: Probe["gives"], existing?: string): Probe {
  const [source, destination] = [`${from.folder}/${leaf}`, `${to.folder}/${leaf}-to`];
  const call = `rename("${from.prefix}${leaf}", "${to.prefix}${leaf}-to")`;
  const files = { [source]: "source", ...(existing ? { [destination]: existing } : {}) };
  return from.with(to.with({ call, gives, files, leaves: { [destination]: existing ?? null } }));
}

const renames: ProbeCase[] = [
  {
    name: "on-disk/rename-between-mounts-denied",
    clause: "rename-checks-both-mounts",
    twin: "every-subset/rename",
    probes: [
      keptApart("no-delete", mountLacking("delete"), FULL_MOUNT, SANDBOX_ERROR),
      keptApart("no-create", FULL_MOUNT, mountLacking("create"), SANDBOX_ERROR),
      keptApart("swapped", mountLacking("delete"), mountLacking("create"), SANDBOX_ERROR),
    ],
  },
  {
    name: "on-disk/rename-replaces-only-with-delete",
    clause: "replacing-needs-delete",
    twin: "every-subset/rename",
    probes: [keptApart("replaces", FULL_MOUNT, mountLacking("delete"), FAILS, "kept")],
  },
  {
    name: "on-disk/removal-is-not-widened",
    clause: "removal-is-not-widened",
    twin: "every-subset/remove_dir",
    probes: wideRemovals(FULL_MOUNT).map(FULL_MOUNT.with),
  },
];

/** In the order of their UTF-8 bytes, which is neither that of UTF-16 nor a locale's. */
const SORTED_NAMES = [".hidden", "B", "a", "～", "😀"];

const results: ProbeCase = {
  name: "on-disk/results",
  clause: "file-results-are-the-adapters",
  probes: Object.entries({
    'list_dir("@all/names")': `[${SORTED_NAMES.map(literal).join(", ")}]`,
    'is_file("@all/names")': false,
    'is_dir("@all/names/a")': false,
    'file_size("@all/names/a")': 6,
  }).map(([call, value]) =>
    FULL_MOUNT.with({
      call,
      gives: returns(value),
      files: under(
        `${FULL_MOUNT.folder}/names`,
        Object.fromEntries(SORTED_NAMES.toReversed().map((name) => [name, "日本"])),
      ),
    }),
  ),
};

const legacy = probed(
  "legacy removals",
  legacySandbox("c,$SCRATCH/a,$SCRATCH/b/", "work", { "a/f": "", "b/f": "", "work/c/f": "" }),
  [
    {
      name: "legacy/removal-is-not-widened",
      clause: "removal-is-not-widened",
      twin: "CAP-AT-24/roots/inside",
      probes: wideRemovals(absolutePlace("b")),
    },
  ],
);

export default cases(
  "CAP-AT-13",
  onCli([...probed("operation matrix", SHOWS_NO_HOST_PATH, [...matrix, ...renames, results]), ...legacy]),
);
