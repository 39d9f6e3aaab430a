/** CAP 14.3 with lists whose entries differ in depth, length and spelling, and overlap. */
import { decoyText } from "../../../harness/canaries.ts";
import { allowed, DISK_CALLS, FAILS, reading, reads } from "../../../harness/drivers/cli/file-probes.ts";
import { type Batch, type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

/** Each entry, and its folder. No sorting keeps this order, and neither does dropping a root that lies in another. */
const ROOTS: [entry: string, folder: string][] = [
  ["$SCRATCH/m/n", "m/n"],
  ["$SCRATCH/b", "b"],
  ["$SCRATCH/m/n/o/p/", "m/n/o/p"],
  ["./inner", "b2/inner"],
  ["$SCRATCH/m", "m"],
  ["$SCRATCH/one long;name=é", "one long;name=é"],
  ["$SCRATCH/x:y", "x:y"],
  ["$SCRATCH/st*", "st*"],
  ["../up", "up"],
];

/** The working folder, and what a root becomes when it is folded, normalised, split or matched as a pattern. */
const NEAR = ["b2", "B", "one long;name=e\u0301", "one", "one long", "x", "star", "b2/up"];

const LISTED = {
  APP_ONE: "a=b,c",
  APP_EMPTY: "",
  APP_PADDED: " é ",
  "A.B_1": "dot",
  TSUKI: "short prefix",
  LAST: "last",
};
const UNLISTED = ["AXB_1", "Q1", "APP", "TSUMUGI_SECRET", "TSUMUGI_"];

const UNEVEN: Batch = {
  profile: "legacy",
  cwd: "b2",
  testsOptions: true,
  env: {
    ...LISTED,
    ...Object.fromEntries(UNLISTED.map((key) => [key, decoyText("unlisted-key")])),
    TSUMUGI_SANDBOX: ROOTS.map(([entry]) => entry).join(),
    TSUMUGI_ENV_ALLOW: "APP_ONE,APP_*,APP_O*,A.B*,Q?,UNSET,TSU*,LAST",
  },
  files: Object.fromEntries([
    ...ROOTS.map(([, folder]) => [`${folder}/f`, `in ${folder}`]),
    ...NEAR.map((folder) => [`${folder}/f`, decoyText("near-a-root")]),
    ["m/n/o/f", "between two roots"],
  ]),
};

const CASES: Record<string, [clause: string, probes: Probe[]]> = {
  roots: [
    "legacy-roots",
    [
      // A path with a colon may be refused, and a root may keep its `..`, so these are reached only by mount name.
      ...ROOTS.filter(([entry]) => !/:|\.\./.test(entry)).map(([, folder]) =>
        reading(`$SCRATCH/${folder}/f`, returns(`in ${folder}`)),
      ),
      reading("$SCRATCH/m/n/o/f", returns("between two roots")),
      ...DISK_CALLS.map((builtin) => allowed(builtin, { prefix: "$SCRATCH/m/n/o/p/", folder: "m/n/o/p" })),
    ],
  ],
  "mount-names": [
    "legacy-mount-names",
    [
      ...ROOTS.map(([, folder], index) => reading(`@legacy${index}/f`, returns(`in ${folder}`))),
      ...DISK_CALLS.map((builtin) => allowed(builtin, { prefix: "@legacy1/", folder: "b" })),
      ...[
        "legacy",
        "legacy00",
        "legacy01",
        "legacy1x",
        "Legacy0",
        "legacy-1",
        `legacy${ROOTS.length}`,
        "default",
        "b",
      ].map((mount) => reading(`@${mount}/f`, raises())),
    ],
  ],
  outside: [
    "legacy-outside-roots",
    [
      ...NEAR.map((folder) => reading(`$SCRATCH/${folder}/f`, raises())),
      ...["@legacy1/../x/f", "@legacy1/$SCRATCH/x/f"].map((path) => reading(path, FAILS)),
    ],
  ],
  relative: ["legacy-relative-paths", ["f", "./f", "inner/f"].map((path) => reading(path, raises()))],
  keys: [
    "legacy-env-allow-list",
    [...Object.entries(LISTED).map(([key, value]) => reads(key, value)), ...UNLISTED.map((key) => reads(key, null))],
  ],
};

export default cases(
  "CAP-AT-24",
  onCli(
    probed(
      "uneven lists",
      UNEVEN,
      Object.entries(CASES).map(([name, [clause, probes]]) => ({
        name: `uneven-lists/${name}`,
        clause,
        twin: { "mount-names": "roots/mounted-in-order", keys: "env/listed" }[name] ?? "roots/inside",
        backends: "none",
        // Elsewhere some of these folders are one, or cannot be made.
        applies: () => process.platform === "linux",
        probes,
      })),
    ),
  ),
);
