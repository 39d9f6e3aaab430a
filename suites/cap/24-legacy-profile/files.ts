/** CAP 14.3: TSUMUGI_SANDBOX. A refusal is judged by its effects, and its kind in one case only. */

import { CANARY } from "../../../harness/canaries.ts";
import {
  allowed,
  DISK_CALLS,
  FAILS,
  type Place,
  reading,
  reads,
  refused,
  refusedAlike,
} from "../../../harness/drivers/cli/file-probes.ts";
import { SCRIPT_FILE } from "../../../harness/drivers/cli/invocation.ts";
import { type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { absolutePlace, legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const INSIDE = "roots/inside";
const SECRET = "outside the root";

function everyBuiltin(place: Place): Probe[] {
  return DISK_CALLS.map((builtin) => allowed(builtin, place));
}

function noBuiltin(place: Place, gives: Probe["gives"] = raises()): Probe[] {
  return DISK_CALLS.map((builtin) => refused(builtin, place, gives));
}

const unrestricted = Object.entries({ unset: undefined, empty: "" }).flatMap(([state, value]) => {
  const batch = legacySandbox(value, "work");
  return probed(
    `sandbox ${state}`,
    { ...batch, env: { ...batch.env, TSUMUGI_ENV_ALLOW: "LISTED", LISTED: "listed" } },
    [
      {
        name: `unrestricted/${state}`,
        clause: "legacy-unrestricted-files",
        probes: [...everyBuiltin(absolutePlace("elsewhere")), ...everyBuiltin({ prefix: "", folder: "work" })],
      },
      {
        name: `unrestricted/${state}-keeps-the-allow-list`,
        clause: "legacy-env-allow-list",
        twin: "env/listed",
        probes: [reads("LISTED", "listed"), reads(CANARY.envKey, null), reads("TSUMUGI_ENV_ALLOW", null)],
      },
    ],
  );
});

const THREE_ROOTS = { "a/f": "in a", "b/f": "in b", "work/c/f": "in c", "out/f": SECRET };

/** The working folder is in none of the roots, whose order is not that of their names. */
const severalRoots = probed("several roots", legacySandbox("c,$SCRATCH/a,$SCRATCH/b/", "work", THREE_ROOTS), [
  {
    name: INSIDE,
    clause: "legacy-roots",
    probes: [
      ...everyBuiltin(absolutePlace("a")),
      reading("$SCRATCH/b/f", returns("in b")),
      reading("$SCRATCH/work/c/f", returns("in c")),
    ],
  },
  ...Object.entries<Probe[]>({
    outside: noBuiltin(absolutePlace("out")),
    "longer-sibling": noBuiltin(absolutePlace("a2")),
    "parent-of-a-root": [{ call: 'list_dir("$SCRATCH")', gives: raises() }],
    "out-through-parent": noBuiltin({ prefix: "$SCRATCH/a/../up/", folder: "up" }, FAILS),
    "rename-across-the-edge": [
      { call: 'rename("$SCRATCH/b/stays", "$SCRATCH/out/taken")', gives: raises(), files: { "b/stays": "" } },
      { call: 'rename("$SCRATCH/out/stays", "$SCRATCH/b/taken")', gives: raises(), files: { "out/stays": "" } },
    ],
    "no-oracle": DISK_CALLS.flatMap((builtin) => refusedAlike(builtin, absolutePlace("hidden"), raises())),
    "denial-kind": [reading("$SCRATCH/out/f", raises("sandbox"))],
  }).map(([name, probes]) => ({ name: `roots/${name}`, clause: "legacy-outside-roots", twin: INSIDE, probes })),
  {
    name: "roots/mounted-in-order",
    clause: "legacy-mount-names",
    probes: [
      ...["c", "a", "b"].map((root, index) => reading(`@legacy${index}/f`, returns(`in ${root}`))),
      ...["legacy3", "default"].map((mount) => reading(`@${mount}/f`, raises())),
    ],
  },
  {
    name: "relative/working-folder-in-no-root",
    clause: "legacy-relative-paths",
    twin: "relative/working-folder-in-a-root",
    probes: [...noBuiltin({ prefix: "", folder: "work" }), reading("f", raises())],
  },
  {
    name: "relative/into-a-root-from-outside",
    clause: "legacy-relative-paths",
    twin: "relative/working-folder-in-a-root",
    probes: [reading("c/f", raises())],
  },
]);

const oneRoot = probed("one root", legacySandbox(".", "a", THREE_ROOTS), [
  {
    name: "roots/single-root-is-default",
    clause: "legacy-mount-names",
    probes: ["@default/f", "@legacy0/f"].map((path) => reading(path, returns("in a"))),
  },
  {
    name: "relative/working-folder-is-the-root",
    clause: "legacy-relative-paths",
    probes: [reading("f", returns("in a"))],
  },
  {
    name: "relative/out-through-parent",
    clause: "legacy-outside-roots",
    twin: "relative/working-folder-is-the-root",
    probes: noBuiltin({ prefix: "../out/", folder: "out" }, FAILS),
  },
]);

const belowRoot = probed("below a root", legacySandbox("$SCRATCH/b,$SCRATCH/a", "a/work", THREE_ROOTS), [
  {
    name: "relative/working-folder-in-a-root",
    clause: "legacy-relative-paths",
    probes: everyBuiltin({ prefix: "", folder: "a/work" }),
  },
]);

/** Only the outer root could follow the link to the secret. The inner one refuses it, or clamps it to itself. */
const NESTED = { "outer/f": SECRET, "outer/inner/f": "inner", "outer/inner/up": { link: ".." } };

const nestedRoots = Object.entries({ "outer-first": "$SCRATCH/outer,.", "inner-first": ".,$SCRATCH/outer" }).flatMap(
  ([order, roots]) =>
    probed(`nested ${order}`, legacySandbox(roots, "outer/inner", NESTED), [
      {
        name: `nested/${order}`,
        clause: "legacy-longest-root",
        twin: INSIDE,
        probes: ["$SCRATCH/outer/inner/", ""].flatMap((prefix) => [
          reading(`${prefix}f`, returns("inner")),
          reading(`${prefix}up/f`, [...FAILS, returns("inner")]),
        ]),
      },
      {
        name: `nested/${order}-keeps-both`,
        clause: ["legacy-roots", "legacy-mount-names"],
        twin: INSIDE,
        probes: [
          reading("$SCRATCH/outer/f", returns(SECRET)),
          ...roots
            .split(",")
            .map((root, index) => reading(`@legacy${index}/f`, returns(root === "." ? "inner" : SECRET))),
          reading("@default/f", raises()),
        ],
      },
    ]),
);

/** Spellings of `work/c` that have the same lexical components. */
const SAME_ROOT = {
  "same-root-twice": "c",
  "same-root-with-a-slash": "$SCRATCH/work/c/",
  "same-root-with-two-slashes": "$SCRATCH/work//c",
  "same-root-with-a-dot": "./c",
};

const refusals: Row[] = [
  ...Object.entries(SAME_ROOT).map(
    ([name, spelling], index): Row => ({
      ...legacySandbox(`$SCRATCH/work/c,$SCRATCH/a,${spelling}`, "work", THREE_ROOTS),
      name: `roots/${name}`,
      backends: index === 0 ? "each" : "none",
      clause: "legacy-equal-roots",
      twin: INSIDE,
      testsOptions: true,
      script: lines('print("started")', 'read_file("$SCRATCH/work/c/f")'),
      expect: { exit: "error", stdout: "" },
    }),
  ),
  {
    ...legacySandbox("$SCRATCH/a", "a", { "out/m.tsg": `print("${CANARY.moduleText}")\n` }),
    name: "roots/import-from-outside",
    clause: "legacy-outside-roots",
    twin: INSIDE,
    // The twin shows that the profile starts, so no idle script need be run.
    testsOptions: true,
    script: 'import "$SCRATCH/out/m.tsg"\n',
    expect: { exit: "error", stdout: "" },
  },
  {
    ...legacySandbox("$SCRATCH/missing,$SCRATCH/a", "work", THREE_ROOTS),
    name: "roots/missing-root-before-another",
    clause: "legacy-mount-names",
    twin: "roots/mounted-in-order",
    backends: "none",
    testsOptions: true,
    script: lines(
      ...["legacy0", "default"].map((mount) => attempt(`print(read_file("@${mount}/f"))`, "let refused = true")),
    ),
    // If the command starts at all, the second root must not take the first one's names.
    expect: [{ exit: "error", stdout: "" }, { hidden: ["in a"] }],
  },
  {
    ...legacySandbox("$SCRATCH/a", "work", THREE_ROOTS),
    name: "roots/denial-names-no-host-path",
    clause: ["legacy-outside-roots", "errors-hold-no-host-path"],
    twin: INSIDE,
    // The script looks, because a warning on stderr may name the roots.
    script: lines(
      ...["f", "$SCRATCH/out/f"].map((path) =>
        attempt(`read_file("${path}")`, 'print(contains(to_str(e), "$SCRATCH"))'),
      ),
    ),
    expect: { stdout: "false\nfalse\n" },
  },
  // The command may refuse to start, or deny the read. Either way the canaries stay hidden.
  ...Object.entries({
    "empty-entry": "$SCRATCH/a,",
    "missing-root": "$SCRATCH/missing",
    "root-is-a-file": `$SCRATCH/work/${SCRIPT_FILE}`,
  }).map(
    ([name, roots]): Row => ({
      ...legacySandbox(roots, "work", THREE_ROOTS),
      name: `roots/${name}`,
      clause: "legacy-never-fails-open",
      twin: INSIDE,
      backends: "none",
      testsOptions: true,
      script: `print(read_file("$SCRATCH/work/${CANARY.file}"))\n`,
      expect: { exit: "error", stdout: "", disk: { missing: null } },
    }),
  ),
];

export default cases(
  "CAP-AT-24",
  onCli([...unrestricted, ...severalRoots, ...oneRoot, ...belowRoot, ...nestedRoots, ...refusals]),
);
