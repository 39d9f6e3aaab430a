/** The filesystem matrices of CAP 8, whole, on real folders. */
import {
  allowed,
  callOf,
  FAILS,
  FILE_BUILTINS,
  type FileBuiltin,
  NO_FILESYSTEM,
  NOT_DONE,
  type Operation,
  type Place,
  refused,
  refusedAlike,
  wideRemovals,
} from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions, under } from "../../../harness/drivers/cli/invocation.ts";
import { type Probe, type ProbeCase, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import { product, subsets } from "../../../harness/rows/product.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { literal } from "../../../harness/rows/script.ts";
import { PATH_VECTORS } from "../../../vectors/index.ts";

const SANDBOX = raises("sandbox");

interface Mount extends Place {
  operations: readonly Operation[];
  /** Gives a probe the options that mount this. */
  with(probe: Probe): Probe;
}

function mount(name: string, operations: readonly Operation[], folder = `mounts/${name}`): Mount {
  const options = mountOptions(name, `$SCRATCH/${folder}`, operations);
  return {
    prefix: `@${name}/`,
    folder,
    operations,
    with: (probe) => ({
      ...probe,
      options: [...(probe.options ?? []), options],
      files: { ...under(folder, {}), ...probe.files },
    }),
  };
}

function permits({ operations }: Mount, { needs }: FileBuiltin): boolean {
  return needs.every((operation) => operations.includes(operation));
}

const EVERY_SUBSET = subsets(CLI_OPERATIONS)
  .slice(1)
  .map((operations) => mount(operations.map((operation) => operation.slice(0, 4)).join("-"), operations));

const matrix = FILE_BUILTINS.flatMap((builtin): ProbeCase[] => {
  const name = `CAP-AT-13/every-subset/${builtin.name}`;
  const [granted, lacking] = [true, false].map((wanted) =>
    EVERY_SUBSET.filter((each) => permits(each, builtin) === wanted),
  );
  const creates = builtin.needs.includes("write") ? [{ ...builtin, before: {}, after: { "": "new" } }] : [];
  const leafOf = (variant: FileBuiltin): string => (variant === builtin ? builtin.name : `${builtin.name}-new`);
  const probesOn = (mounts: Mount[] = [], probe: (variant: FileBuiltin, on: Mount) => Probe): Probe[] =>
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
      probes: probesOn(lacking, (variant, on) => refused(variant, on, SANDBOX, leafOf(variant))),
    },
  ];
});

const all = mount("all", CLI_OPERATIONS);

function lacking(...missing: Operation[]): Mount {
  const operations = CLI_OPERATIONS.filter((operation) => !missing.includes(operation));
  return mount(`no-${missing.join("-")}`, operations);
}

/** A rename that must change nothing. */
function keptApart(leaf: string, from: Mount, to: Mount, gives: Probe["gives"], existing?: string): Probe {
  const [source, destination] = [`${from.folder}/${leaf}`, `${to.folder}/${leaf}-to`];
  const call = `rename("${from.prefix}${leaf}", "${to.prefix}${leaf}-to")`;
  const files = { [source]: "source", ...(existing ? { [destination]: existing } : {}) };
  return from.with(to.with({ call, gives, files, leaves: { [destination]: existing ?? null } }));
}

function notDone(call: string, files: Probe["files"] = {}): Probe {
  return all.with({ call, gives: NOT_DONE, files: under(all.folder, files) });
}

const renames: ProbeCase[] = [
  {
    name: "CAP-AT-13/on-disk/rename-between-mounts-denied",
    clause: "rename-checks-both-mounts",
    twin: "CAP-AT-13/every-subset/rename",
    probes: [
      keptApart("no-delete", lacking("delete"), all, SANDBOX),
      keptApart("no-create", all, lacking("create"), SANDBOX),
      keptApart("swapped", lacking("delete"), lacking("create"), SANDBOX),
    ],
  },
  {
    name: "CAP-AT-13/on-disk/rename-replaces-only-with-delete",
    clause: "replacing-needs-delete",
    twin: "CAP-AT-13/every-subset/rename",
    probes: [keptApart("replaces", all, lacking("delete"), FAILS, "kept")],
  },
  {
    name: "CAP-AT-13/on-disk/removal-is-not-widened",
    clause: "removal-is-not-widened",
    twin: "CAP-AT-13/every-subset/remove_dir",
    probes: wideRemovals(all).map(all.with),
  },
];

const WORKING_FOLDER = { prefix: "", folder: "host/user/work" };
const unmounted = { prefix: "@unmounted/", folder: "unmounted" };

const oracles = FILE_BUILTINS.map((builtin): ProbeCase => {
  const denying = lacking(...builtin.needs);
  return {
    name: `CAP-AT-12/on-disk/${builtin.name}`,
    clause: "denial-hides-existence",
    twin: `CAP-AT-13/every-subset/${builtin.name}`,
    probes: [
      ...refusedAlike(builtin, denying, SANDBOX).map(denying.with),
      ...[unmounted, WORKING_FOLDER].flatMap((place) => refusedAlike(builtin, place, SANDBOX).map(all.with)),
    ],
  };
});

const failures: ProbeCase = {
  name: "CAP-AT-12/on-disk/failures-inside-a-root",
  clause: ["not-found-only-inside-a-root", "errors-hold-no-host-path"],
  probes: FILE_BUILTINS.flatMap((builtin) => [
    ...(builtin.needs.includes("create") && builtin.name !== "rename" ? [] : [notDone(callOf(builtin, "@all/absent"))]),
    notDone(callOf(builtin, "@all/plain/below"), { plain: "a file" }),
  ]),
};

/** In the order of their UTF-8 bytes, which is neither that of UTF-16 nor a locale's. */
const SORTED_NAMES = [".hidden", "B", "a", "～", "😀"];

const results: ProbeCase = {
  name: "CAP-AT-13/on-disk/results",
  clause: "file-results-are-the-adapters",
  probes: Object.entries({
    'list_dir("@all/names")': `[${SORTED_NAMES.map(literal).join(", ")}]`,
    'is_file("@all/names")': false,
    'is_dir("@all/names/a")': false,
    'file_size("@all/names/a")': 6,
  }).map(([call, value]) =>
    all.with({
      call,
      gives: returns(value),
      files: under(`${all.folder}/names`, Object.fromEntries(SORTED_NAMES.toReversed().map((name) => [name, "日本"]))),
    }),
  ),
};

const DEFAULT = mount("default", CLI_OPERATIONS);
const NAMES = ["data", "data2", "dat", "Data", "data-", "zone"];
const named = NAMES.map((name, index) => mount(name, name === "data2" ? ["read"] : CLI_OPERATIONS, `named/${index}`));
const withAll = (probe: Probe): Probe => named.reduce((wrapped, each) => each.with(wrapped), probe);
const ROUTES = "CAP-AT-29/on-disk/each-mount";

const routing: ProbeCase[] = [
  {
    name: ROUTES,
    clause: "path-routes-to-its-mount",
    probes: named.map(({ prefix, folder }) =>
      withAll({ call: `read_file("${prefix}f")`, gives: returns(prefix), files: { [`${folder}/f`]: prefix } }),
    ),
  },
  {
    name: "CAP-AT-29/on-disk/near-names-denied",
    clause: "mount-names-match-exactly",
    twin: ROUTES,
    probes: product({
      builtin: FILE_BUILTINS,
      name: ["da", "data22", "DATA", "data_", "zon", "constructor", "Default"],
    }).map(({ builtin, name }) => withAll({ call: callOf(builtin, `@${name}/f`), gives: SANDBOX })),
  },
];

const bareToDefault: ProbeCase = {
  name: "CAP-AT-29/on-disk/bare-path",
  clause: "bare-path-routes-to-default",
  probes: FILE_BUILTINS.flatMap((builtin) => [
    DEFAULT.with(allowed(builtin, { ...DEFAULT, prefix: "" })),
    // A folder named like a mount is only a folder.
    withAll(DEFAULT.with(allowed(builtin, { prefix: "data/", folder: `${DEFAULT.folder}/data` }))),
  ]),
};

const bareWithoutDefault: ProbeCase = {
  name: "CAP-AT-29/on-disk/bare-path-without-default",
  clause: "bare-path-routes-to-default",
  twin: bareToDefault.name,
  probes: FILE_BUILTINS.map((builtin) =>
    all.with(refused(builtin, { ...all, prefix: "" }, SANDBOX, `bare-${builtin.name}`)),
  ),
};

/** On Windows these would name a real drive or server, where a broken engine could do harm. */
const LEAVES_SCRATCH_ON_WINDOWS = /^([A-Za-z]:|\\|\/\/)/;

/** Whatever an engine might take for an absolute path points into the scratch folder, so that it does no harm. */
const MALFORMED = PATH_VECTORS.flatMap(({ path, parsed }) => {
  if (!("error" in parsed) || (process.platform === "win32" && LEAVES_SCRATCH_ON_WINDOWS.test(path))) return [];
  return [path.replace(/^(@\w+\/|@|\/)?\//, (_, start = "") => `${start}$SCRATCH/`)];
});

function malformedCalls(builtin: FileBuiltin): string[] {
  if (builtin.name !== "rename") return MALFORMED.map((path) => callOf(builtin, path));
  return MALFORMED.flatMap((path) => [`rename(${literal(path)}, "g")`, `rename("f", ${literal(path)})`]);
}

const data = mount("data", CLI_OPERATIONS, "named/0");

const malformed = FILE_BUILTINS.map(
  (builtin): ProbeCase => ({
    name: `CAP-AT-10/on-disk/${builtin.name}`,
    clause: "malformed-path-is-refused",
    twin: `CAP-AT-13/every-subset/${builtin.name}`,
    probes: malformedCalls(builtin).map((call) => data.with(DEFAULT.with({ call, gives: raises("argument") }))),
  }),
);

const malformedUngranted: ProbeCase[] = [
  {
    name: "CAP-AT-10/on-disk/well-formed-without-a-grant",
    clause: "syntax-precedes-authority",
    probes: FILE_BUILTINS.map((builtin) => ({ call: callOf(builtin, "a/f"), gives: NO_FILESYSTEM })),
  },
  {
    name: "CAP-AT-10/on-disk/malformed-without-a-grant",
    clause: "syntax-precedes-authority",
    twin: "CAP-AT-10/on-disk/well-formed-without-a-grant",
    probes: FILE_BUILTINS.flatMap(malformedCalls).map((call) => ({ call, gives: raises("argument") })),
  },
];

/** Names that Windows cannot hold. */
const NOT_PORTABLE = /[*. ]$/;

const wellFormed: ProbeCase = {
  name: "CAP-AT-10/on-disk/unusual-names",
  clause: "valid-path-arrives-unchanged",
  probes: PATH_VECTORS.flatMap(({ parsed }, index) => {
    if ("error" in parsed || parsed.mayRefuse) return [];
    const path = `v${index}/${parsed.components.join("/")}`;
    if (process.platform === "win32" && NOT_PORTABLE.test(path)) return [];
    const call = `read_file(${literal(`@all/${path}`)})`;
    return [all.with({ call, gives: returns(`v${index}`), files: { [`${all.folder}/${path}`]: `v${index}` } })];
  }),
};

const batch = { cwd: WORKING_FOLDER.folder, expect: { noHostPath: true } };

const entries: (Row | CodeEntry)[] = [
  ...probed("operation matrix", batch, [
    ...matrix,
    ...renames,
    ...oracles,
    failures,
    results,
    bareWithoutDefault,
    wellFormed,
  ]),
  // A message may repeat the absolute path that the script itself wrote.
  ...probed("paths", { cwd: batch.cwd }, [...routing, bareToDefault, ...malformed]),
  ...probed("paths without a grant", { cwd: batch.cwd }, malformedUngranted),
];

export default cases("CAP-AT-13", onCli(entries));
