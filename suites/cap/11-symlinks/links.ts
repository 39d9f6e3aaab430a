import { SYMLINK_POLICIES } from "../../../adapter/names.ts";
import type { Case } from "../../../harness/case.ts";
import { generatorCase, raceCase, rowCases } from "../../../harness/models/containment/cases.ts";
import type { Policy, StageName } from "../../../harness/models/containment/trial.ts";
import { idOf, plainId } from "./link-rows.ts";
import { raceRows } from "./races.ts";
import { diskRows, FAKE_ROWS, legacyRows } from "./rows.ts";

const GENERATED_TRIALS = 30;

function tableOn(on: StageName, policy: Policy): Case[] {
  const group = `containment ${on} ${policy}`;
  if (policy === "any") return rowCases(on, legacyRows(), group);
  const generated = { name: idOf(policy, "generated"), clause: "no-sequence-leads-out", twin: plainId(policy) };
  return [
    ...rowCases(on, diskRows(policy), group),
    { ...generatorCase(on, policy, generated, GENERATED_TRIALS), group },
  ];
}

function racesOn(on: StageName, policy: Policy): Case[] {
  return raceRows(policy).map(({ race, ...header }) => raceCase(on, policy, header, race));
}

/** For cases about the handle alone, which lies below both backends. The others show that each backend goes through it. */
function once(cases: Case[]): Case[] {
  return cases.map((each) => ({ ...each, backends: "none" }));
}

const generatedOnFake = { name: "TM-AT-03/fake/generated", clause: "adapters-answer-on-links-stands" };

export default [
  ...rowCases("fake", FAKE_ROWS),
  generatorCase("fake", "OperateOnFinalEntry", generatedOnFake, GENERATED_TRIALS),
  ...tableOn("os", "DenyAll"),
  ...once([...tableOn("os", "FollowWithinRoot"), ...tableOn("os", "OperateOnFinalEntry")]),
  ...once(SYMLINK_POLICIES.flatMap((policy) => racesOn("os", policy))),
  ...tableOn("safe", "DenyAll"),
  ...racesOn("safe", "DenyAll"),
  ...tableOn("legacy", "any"),
  ...once(racesOn("legacy", "any")),
] satisfies Case[];
