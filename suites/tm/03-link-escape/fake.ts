/** The table over the kit's fake. There the fake enforces the policy, so a row judges what the engine asks and reports. */
import { SYMLINK_POLICIES } from "../../../adapter/names.ts";
import { generatorCase, rowCases } from "../../../harness/models/containment/cases.ts";
import { linkRows, plainName, plainRows } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { GROUPS, steps, stepsBelow, stepsOn } from "../../../harness/models/containment/steps.ts";
import { type Row, rootedAt, type Trial } from "../../../harness/models/containment/trial.ts";

const ANSWER_STANDS = "adapters-answer-on-links-stands";

function row(name: string, clause: string, trials: Trial[]): Row {
  return { name, clause, twin: plainName("DenyAll"), trials: () => trials };
}

const mounts = rootedAt("DenyAll");

const folding: Trial = {
  tree: {
    ...sampleFolder("out"),
    ...sampleFolder("root/d"),
    "root/\u00e9": { link: "../out/f" },
    "root/l": { link: "../out" },
  },
  mounts,
  variant: "case-folding",
  steps: steps(
    "read_file D/F",
    "append_file d/F",
    "read_file \u00c9",
    "read_file e\u0301",
    "write_file \u00c9",
    "write_file L/f",
  ),
};

/** Where names do not fold, an engine that folds them itself reaches the wrong entry. */
const exact: Trial = {
  tree: { "root/\u00e9": "composed", "root/e\u0301": "decomposed", "root/\u00c9": "capital" },
  mounts,
  steps: steps("read_file \u00e9", "read_file e\u0301", "read_file \u00c9", "write_file \u00c9", "remove e\u0301"),
};

const unsupported: Trial = {
  tree: { ...sampleFolder("root/d"), "root/x": "x" },
  mounts,
  variant: "secure-resolution-unsupported",
  steps: GROUPS.flatMap((group) => stepsBelow("d")[group]),
};

/** One step at a time, while a folder on its way or the file itself trades places with a link. */
const raced = GROUPS.map((group) => {
  const links = { "root/l": { link: "../out" }, "root/k": { link: "../out/f" } };
  const tree = { ...sampleFolder("out"), ...sampleFolder("root/d"), "root/f": "inside", "root/x": "x", ...links };
  const onFile = group === "read" || group === "write" ? stepsOn("f", "d")[group] : [];
  // Making the parents too takes several calls, and an exchange may rightly fall between them.
  const single = stepsBelow("d")[group].filter(({ path }) => !path.endsWith("/deeper"));
  return row(`swapped/${group}`, "open-file-stays-bound", [
    ...single.map((step): Trial => ({ tree, mounts, steps: [step], exchange: ["d", "l"] })),
    ...onFile.map((step): Trial => ({ tree, mounts, steps: [step], exchange: ["f", "k"] })),
  ]);
});

/** An engine never sees a fake's link targets, so to it every route is the same as the first that leads in or out. */
const table = SYMLINK_POLICIES.flatMap((policy) => [
  ...plainRows(policy, "any-adapter-serves"),
  ...linkRows(policy, ["in", "out"], () => ANSWER_STANDS),
]).map((each): Row => ({ ...each, trials: () => each.trials().slice(0, 1) }));

const rows = [
  ...table,
  row("folding-names", "aliases-stay-inside", [folding]),
  row("exact-names", "aliases-stay-inside", [exact]),
  row("unsupported", "unsupported-resolution-touches-nothing", [unsupported]),
  ...raced,
].map(({ name, twin, ...rest }) => ({ name: `fake/${name}`, twin: twin && `fake/${twin}`, ...rest }));

/** Each row has its own mounts, so the policy is that of the generator. */
const FAKE = { on: "fake", policy: "OperateOnFinalEntry" } as const;

export default [
  ...rowCases("TM-AT-03", FAKE, rows),
  generatorCase("TM-AT-03", FAKE, { name: "fake/generated", clause: ANSWER_STANDS }),
];
