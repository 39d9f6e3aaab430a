/** What one case runs and expects. A row says so itself; a case in code is watched as it runs on the reference. */
import { stringify } from "yaml";
import { CannotRun } from "../../harness/errors.ts";
import { Header } from "../../harness/header.ts";
import { DETAILED, evidenceRows, type Row, shorten } from "../../reports/evidence.ts";
import type { RunOptions } from "../options.ts";
import type { CaseInfo } from "../pool/protocol.ts";
import { runTarget } from "../run.ts";

const MOST_WATCHED = 40;
const SHORT = { ...DETAILED, characters: 2000, lines: 40 };

/** What the model behind each kind of row expects. */
const RULES: Record<string, string> = {
  containment:
    "Each step gets a reply that the link policy and the mount allow. Nothing outside the root is seen or changed.",
  acl: "Each call is allowed or denied as the row says, and a denied call changes and shows nothing.",
};
const AGREEMENT = "Both sides give the same outcome, output and effects.";

export async function caseRows(info: CaseInfo, spec: RunOptions["spec"]): Promise<Row[]> {
  const { inputs, table, backends } = info;
  const { expected: stated, ...notes } = inputs?.notes ?? {};
  const given = evidenceRows({ ...info, backend: "none", status: "pass", evidence: { ...inputs, notes } }, DETAILED);
  const ruleText = backends === "both" ? AGREEMENT : RULES[table?.kind ?? ""];
  const rule: Row[] = ruleText ? [["expected", ruleText]] : [];
  if (stated) return [...given, ["expected", shorten(stated, DETAILED)]];

  const [row] = (table?.rows ?? []) as Record<string, unknown>[];
  if (row) {
    const rest = Object.entries(row).filter(([key]) => !(key in Header.shape) && key !== "script");
    const asYaml = (data: unknown): string =>
      shorten(stringify(data, { aliasDuplicateObjects: false }).trimEnd(), SHORT);
    return [
      ...given,
      row.expect ? ["expected", asYaml(row.expect)] : ["row", asYaml(Object.fromEntries(rest))],
      ...rule,
    ];
  }
  const watched = await watchedOnReference(info, spec);
  if (watched.length === 0)
    return [...given, ...rule, ["expected", "What its clause says. It runs no script on the reference."]];
  return [
    ["note", "It is written in code. This is its run on the reference, whose answers pass."],
    ...given.filter(([label]) => label === "note"),
    ...watched,
    ...rule,
  ];
}

async function watchedOnReference({ id, surface, backends }: CaseInfo, spec: RunOptions["spec"]): Promise<Row[]> {
  const enough = new AbortController();
  const own: Row[] = [];
  const others: Row[] = [];
  let rows = others;
  const onTrace = (line: string): void => {
    if (line.startsWith("── ")) rows = line.startsWith(`── ${id} [`) ? own : others;
    const [, label, json] = /^case (\w+): (".*")$/.exec(line) ?? [];
    if (label && json && rows.length <= MOST_WATCHED) rows.push([label, shorten(JSON.parse(json).trimEnd(), SHORT)]);
    if (own.length > MOST_WATCHED) enough.abort();
  };
  const backend = backends === "each" ? "tree" : undefined;
  try {
    await runTarget({ engine: "reference", spec, only: [id], surface, backend, onTrace, signal: enough.signal });
  } catch (error) {
    // It needs another OS, or a second engine.
    if (!(error instanceof CannotRun)) throw error;
  }
  // Its twin may have made the run that they share.
  const shown = own.length > 0 ? own : others;
  return shown.length > MOST_WATCHED
    ? [...shown.slice(0, MOST_WATCHED), ["more", "--trace shows the whole run"]]
    : shown;
}
