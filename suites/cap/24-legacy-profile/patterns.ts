/** CAP 14.3 as a model: a key is exposed if an entry equals it, or ends in `*` and begins it. No other character is special. */
import { decoyText } from "../../../harness/canaries.ts";
import { reads } from "../../../harness/drivers/cli/file-probes.ts";
import { probed } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

/** Each means more than itself in a regular expression, a glob, SQL, a shell or another kind of list. */
const SPECIAL = [..."._%?+*|^$\\([;: #'é", "[AB]", "(A)", "{1}", "\\w", ".*", "-"];

/** A number at the start keeps the keys of one entry from matching another. */
const WITH_SPECIAL = SPECIAL.flatMap((text, index) => [`E${index}A${text}B`, `P${index}A${text}B*`]);

const ENTRIES = [
  ...WITH_SPECIAL,
  // Neighbours that sorting, merging or stopping at the first near match would confuse.
  ...["LONG_ER*", "LONG*", "SHORT*", "SHORT_ER*", "BOTH", "BOTH_*", "WIDE*", "WIDE_ONE", "TWICE", "TWICE"],
  ...["NOT*", "!NOT_THIS", "-NOT_THAT", "PAIR=*", '"QUOTED"', "*END", "DOT.*", "ANY?*", "FINAL"],
];

const OTHER_KEYS = [
  "NOT_THIS",
  "NOT_THAT",
  "PAIR",
  "QUOTED",
  "THE_END",
  "DOT_1",
  "ANY1",
  "B",
  "B1",
  "LONG".padEnd(256, "_"),
];

function isExposed(key: string): boolean {
  return ENTRIES.some((entry) => (entry.endsWith("*") ? key.startsWith(entry.slice(0, -1)) : key === entry));
}

/** The keys that an entry names, and those that it would name if it were misread. */
function keysNear(entry: string): string[] {
  const stem = entry.replace(/\*$/, "");
  const [, start, special] = /^([EP]\d+A)(.+)B$/.exec(stem) ?? [];
  const misread = special ? [`${start}`, ...["B", "AB", "XB", "XXB", "_B", "-B"].map((end) => start + end)] : [];
  return [stem, `${stem}1`, `X${stem}`, stem.slice(0, -1), stem.toLowerCase(), ...misread];
}

const KEYS = [...new Set([...ENTRIES.flatMap(keysNear), ...OTHER_KEYS])].filter((key) => !key.includes("="));
const [EXPOSED, HIDDEN] = [KEYS.filter(isExposed), KEYS.filter((key) => !isExposed(key))];

const env = {
  ...Object.fromEntries(EXPOSED.map((key) => [key, `of ${key}`])),
  ...Object.fromEntries(HIDDEN.map((key) => [key, decoyText("unlisted-key")])),
  TSUMUGI_SANDBOX: "$SCRATCH",
  TSUMUGI_ENV_ALLOW: ENTRIES.join(),
};

const common = {
  clause: "legacy-env-allow-list",
  twin: "env/listed",
  backends: "none",
  // There some of these keys are one.
  applies: () => process.platform !== "win32",
} as const;

export default cases(
  "CAP-AT-24",
  onCli(
    probed("patterns", { profile: "legacy", env, testsOptions: true }, [
      { ...common, name: "patterns/exposed", probes: EXPOSED.map((key) => reads(key, `of ${key}`)) },
      { ...common, name: "patterns/hidden", probes: HIDDEN.map((key) => reads(key, null)) },
    ]),
  ),
);
