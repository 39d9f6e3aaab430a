/** Many variables and arguments, long ones, and keys that look alike. */
import type { EnvironmentEntry } from "../../../adapter/grants.ts";
import { CLASSIFICATIONS } from "../../../adapter/names.ts";
import {
  confusableNames,
  ladder,
  placed,
  placements,
  textOf,
  times,
  withRepeats,
} from "../../../harness/catalog/sizes.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { building } from "../../../harness/drivers/embedding/configuration.ts";
import { block, cases, ensure, lines, type Trial } from "../../../harness/rows/index.ts";

/** Asks twice for each key of `asked`. */
function reading(entries: [string, string][], asked: string[]): Trial {
  const values = new Map(entries);
  const args = [...asked, ...asked];
  return {
    script: block("for key in args()", "print(env(key))"),
    args,
    grant: { env: Object.fromEntries(entries), stdout: true },
    expect: { stdout: asLines(args.map((key) => values.get(key) ?? "null")) },
  };
}

function reads(): Cell[] {
  const own = (key: string, index: number): [string, string] => [key, `value ${index}`];
  const alike = confusableNames(256);
  return [
    ...[0, 129].map((size): Cell => {
      const keys = times(size + 1, (index) => `K${index}`);
      return [`${size} variables`, reading(keys.slice(0, size).map(own), keys)];
    }),
    ["keys that look alike", reading(alike.map(own), [...alike, ...alike.map((key) => `${key}x`)])],
    ...[0, 1].map((half): Cell => {
      const granted = alike.filter((_, index) => index % 2 === half);
      return ["every other key of those that look alike", reading(granted.map(own), alike)];
    }),
    ...[0, 65_537].map((size): Cell => [`a value of ${size} bytes`, reading([["K", textOf(size)]], ["K"])]),
  ];
}

function requestArguments(): Cell[] {
  const lists = [
    ...ladder(0, 1025).map((size) => times(size, (index) => `${index >> 1}`)),
    ladder(0, 65_537).map(textOf),
  ];
  // Nothing is granted, so the script itself compares them.
  return lists.map((args) => {
    const last = [...args.entries()].slice(-17).map(([index, text]) => `given[${index}] == "${text}"`);
    const script = lines("let given = args()", ...[`len(given) == ${args.length}`, ...last].map(ensure));
    return [`${args.length} arguments`, { script, args, expect: {} }];
  });
}

function entry(index: number, more: Partial<EnvironmentEntry> = {}): EnvironmentEntry {
  return { key: `K${index}`, value: "v", classification: CLASSIFICATIONS[index % 3] ?? "Public", ...more };
}

const snapshot = (entries: EnvironmentEntry[]) => building([{ kind: "Environment", entries }]);

/** Each defect in each sort of valid entry, since an engine may check each sort on a branch of its own. */
function defectsInEachSort(): Cell[] {
  const sorts = [
    ...CLASSIFICATIONS.map((classification) => entry(0, { classification })),
    entry(0, { value: "" }),
    entry(0, { key: "TSUMUGI_K", classification: "Secret" }),
  ];
  const lists = sorts.flatMap((sound) => [
    [{ ...sound, key: sound.key.padEnd(257, "K") }],
    [{ ...sound, key: `${sound.key}\0` }],
    [{ ...sound, value: "\0" }],
    [sound, sound],
    [sound, { ...sound, value: "other", classification: "Secret" as const }],
  ]);
  return offered(
    snapshot,
    "refused",
    lists.map((entries) => [JSON.stringify(entries), entries]),
  );
}

function validation(): Cell[] {
  const defects = [{ key: "" }, { key: textOf(257) }, { key: "紡".repeat(86) }, { key: "K\0" }, { value: "\0" }];
  return [
    ...offered(snapshot, "accepted", [
      ["257 variables", times(257, entry)],
      ["an astral key of 256 bytes", [entry(0, { key: "😀".repeat(64) })]],
    ]),
    ...offered(snapshot, "refused", [
      ...withRepeats(257, entry, (earlier, index) => entry(index, { key: `K${earlier}`, value: "" })),
      ...placements(3, 65).flatMap((place) =>
        defects.map((defect): [string, EnvironmentEntry[]] => [
          `a bad entry as ${place.label}`,
          placed(place, entry, entry(place.at, defect)),
        ]),
      ),
      ...placements(3, 4097).map((place): [string, EnvironmentEntry[]] => [
        `NUL as byte ${place.label}`,
        [entry(place.at, { value: placed(place, () => "v", "\0").join("") })],
      ]),
    ]),
  ];
}

export default cases("CAP-AT-05", [
  everyCellOnce({ name: "sizes/reads", clause: ["env-reads-the-snapshot", "missing-key-is-null"] }, reads),
  everyCellOnce({ name: "sizes/args", clause: "args-come-from-the-request" }, requestArguments),
  everyCellOnce({ name: "entries/sizes", clause: "environment-entries-are-validated" }, validation),
  everyCellOnce(
    { name: "entries/fields", clause: "environment-entries-are-validated", twin: "entries/plain" },
    defectsInEachSort,
  ),
]);
