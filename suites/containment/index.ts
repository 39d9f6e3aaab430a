import { SYMLINK_POLICIES } from "../../adapter/names.ts";
import type { Case } from "../case.ts";
import { generatorCase, raceCase, rowCases } from "./cases.ts";
import { raceRows } from "./races/table.ts";
import { diskRows, FAKE_ROWS, legacyRows } from "./table/index.ts";
import { idOf, plainId } from "./table/links.ts";
import type { Policy, StageName } from "./trial.ts";

const GENERATED_TRIALS = 25;

function onDisk(on: StageName, policy: Policy): Case[] {
  const group = `containment ${on} ${policy}`;
  const rows = rowCases(on, policy === "any" ? legacyRows() : diskRows(policy), group);
  const races = raceRows(policy).map(({ race, ...header }) => raceCase(on, policy, header, race));
  if (policy === "any") return [...rows, ...races];
  const generated = { name: idOf(policy, "generated"), clause: "no-sequence-leads-out", twin: plainId(policy) };
  return [...rows, { ...generatorCase(on, policy, generated, GENERATED_TRIALS), group }, ...races];
}

const generatedOnFake = { name: "TM-AT-03/fake/generated", clause: "adapters-answer-on-links-stands" };

export default [
  ...SYMLINK_POLICIES.flatMap((policy) => onDisk("os", policy)),
  ...rowCases("fake", FAKE_ROWS),
  generatorCase("fake", "OperateOnFinalEntry", generatedOnFake, GENERATED_TRIALS),
  ...onDisk("safe", "DenyAll"),
  ...onDisk("legacy", "any"),
] satisfies Case[];
