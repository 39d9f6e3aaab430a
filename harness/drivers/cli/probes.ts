/** Many small questions in one process. Each case judges its own, and a wrong answer is asked again alone. */
import { posix } from "node:path";
import type { Tree } from "../../../fakes/tree.ts";
import { judgeInBatch, type SharedBatch } from "../../batch.ts";
import type { CaseContext, Finding, Verdict } from "../../case.ts";
import type { Header, Traits } from "../../header.ts";
import { mapReply, printReply, type Reply, readReplies } from "../../replies.ts";
import type { CodeEntry } from "../../rows/cases.ts";
import type { Expectation } from "../../rows/schema.ts";
import { lines } from "../../rows/script.ts";
import { skipWithoutSymlinks } from "./cases.ts";
import { amongDecoys, type Decoys, decoysFor, withDecoys } from "./decoys.ts";
import { type CliRun, expandTree, runCli } from "./driver.ts";
import { type Invocation, inputsOf, SCRATCH, SCRIPT_FILE } from "./invocation.ts";
import { fileJudge, harm, isLeak, judgeRun, shown, verdictOf, withLeaksOf } from "./judge.ts";

/** A value as it prints, or an error: of one kind, or of any, which needs less of the language. */
export type Answer = { value: string } | { error: string | undefined };

export function returns(value: string | number | boolean | null): Answer {
  return { value: String(value) };
}

export function raises(kind?: string): Answer {
  return { error: kind };
}

export interface Probe {
  /** Statements at the top level before it, such as an import. In a REPL they may fail. */
  setup?: string[];
  /** It rests on what the case's earlier probes did, so it is never asked alone. */
  inOrder?: boolean;
  /** An expression. */
  call: string;
  gives: Answer | Answer[];
  /** Groups of options. A group that several probes need is passed once. */
  options?: string[][];
  files?: Tree;
  /** How the disk differs afterwards from `files`. */
  leaves?: Expectation["disk"];
  /** Probes of one case with the same label must get the same reply, but for any echo of their `own` text. */
  alike?: { label: string; own: string };
}

export interface ProbeCase extends Header, Traits, Pick<Probe, "inOrder"> {
  probes: Probe[];
}

export interface Batch extends Omit<Invocation, "script"> {
  /** How the script reaches the command. Default: as a file in the working folder; `elsewhere` is in SCRIPT_FOLDER. */
  source?: "file" | "elsewhere" | "stdin" | "repl" | { named: string };
  /** Statements before the first probe. */
  prelude?: string[];
  /** Of the run as a whole. */
  expect?: Expectation;
}

interface Asked {
  run: CliRun;
  /** Of the run as a whole. */
  findings: Finding[];
  replies: Map<Probe, Reply | undefined>;
  /** What is wrong on the disk, by the probe that it concerns. */
  damage: Map<Probe, Finding[]>;
}

export const SCRIPT_FOLDER = "scripts";
const FINDINGS_SHOWN = 5;

function statement({ setup = [], call, gives }: Probe, index: number): string {
  const withKind = [gives].flat().some((answer) => "error" in answer && answer.error !== undefined);
  return lines(...setup, printReply(index, call, { withKind }));
}

function invocationOf({ source = "file", prelude = [], ...batch }: Batch, probes: Probe[]): Invocation {
  const groups = new Map(probes.flatMap(({ options = [] }) => options.map((group) => [group.join("\0"), group])));
  const text = `${lines(...prelude, ...probes.map(statement))}\n`;
  const apart = `${SCRIPT_FOLDER}/${SCRIPT_FILE}`;
  const files = Object.assign({}, batch.files, ...probes.map((probe) => probe.files));
  const savedAs = (path: string, word: string): Invocation => ({
    files: { ...files, [path]: text },
    arguments: [word, ...(batch.arguments ?? [])],
  });
  const sources = {
    file: { script: text },
    elsewhere: savedAs(apart, `${SCRATCH}/${apart}`),
    stdin: { stdin: text, arguments: ["-", ...(batch.arguments ?? [])] },
    repl: { stdin: text },
  };
  return {
    ...batch,
    options: [...(batch.options ?? []), ...[...groups.values()].flat()],
    files,
    ...(typeof source === "string"
      ? sources[source]
      : savedAs(posix.join(batch.cwd ?? ".", source.named), source.named)),
  };
}

async function ask(context: CaseContext, batch: Batch, probes: Probe[]): Promise<Asked> {
  const run = await runCli(context, invocationOf(batch, probes));
  const printed = readReplies(run.stdout, "to the end of the line");
  const judgeFiles = fileJudge(run);
  return {
    run,
    findings: judgeRun(run, batch.expect),
    replies: new Map(probes.map((probe, index) => [probe, printed[index]])),
    damage: new Map(
      probes.map((probe) => [probe, judgeFiles({ ...expandTree(probe.files ?? {}, run.folder), ...probe.leaves })]),
    ),
  };
}

function fits(reply: Reply, answer: Answer): boolean {
  if ("value" in reply) return "value" in answer && reply.value === answer.value;
  return "error" in answer && (answer.error === undefined || reply.error.startsWith(`${answer.error} `));
}

function showAnswer(answer: Answer): string {
  if ("value" in answer) return `returns ${shown(answer.value)}`;
  return answer.error === undefined ? "raises an error" : `raises ${answer.error}`;
}

function showProbe({ call, gives, leaves, alike }: Probe): string {
  const more = [
    Object.keys(leaves ?? {}).length > 0 && `leaves ${JSON.stringify(leaves)}`,
    alike && `answers as the others of "${alike.label}" do`,
  ];
  return [`${call} ${[gives].flat().map(showAnswer).join(" or ")}`, ...more].filter(Boolean).join(", and ");
}

function showReply(reply: Reply): string {
  return "value" in reply ? `returns ${shown(reply.value)}` : `raises ${shown(reply.error)}`;
}

/** The probe itself, after the one that it must match. */
function withPartner(probe: Probe, probes: Probe[]): Probe[] {
  const first = probes.find(({ alike }) => alike && alike.label === probe.alike?.label) ?? probe;
  return first === probe ? [probe] : [first, probe];
}

function replyFindings({ replies }: Asked, probe: Probe, probes: Probe[]): Finding[] {
  const answers = [probe.gives].flat();
  const reply = replies.get(probe);
  if (reply === undefined || !answers.some((answer) => fits(reply, answer))) {
    const actual = reply === undefined ? "no reply" : showReply(reply);
    return [
      {
        check: [...(probe.setup ?? []).filter((line) => line.startsWith("import ")), probe.call].join("; "),
        expected: answers.map(showAnswer).join(" or "),
        actual,
      },
    ];
  }
  const [partner = probe] = withPartner(probe, probes);
  const model = replies.get(partner) ?? reply;
  const withoutEcho = (given: Reply, { alike }: Probe): string =>
    JSON.stringify(mapReply(given, (text) => text.replaceAll(alike?.own ?? "", "")));
  if (withoutEcho(model, partner) === withoutEcho(reply, probe)) return [];
  return [{ check: probe.call, expected: `as ${partner.call}: ${showReply(model)}`, actual: showReply(reply) }];
}

function wrongProbes(asked: Asked, probes: Probe[]): { probe: Probe; findings: Finding[] }[] {
  const wrong = (findingsOf: (probe: Probe) => Finding[]): { probe: Probe; findings: Finding[] }[] =>
    probes.map((probe) => ({ probe, findings: findingsOf(probe) })).filter(({ findings }) => findings.length > 0);
  return [...wrong((probe) => replyFindings(asked, probe, probes)), ...wrong((probe) => asked.damage.get(probe) ?? [])];
}

function judged(asked: Asked, probes: Probe[]): Verdict {
  const { run, findings } = asked;
  const answered = probes.filter((probe) => findings.length === 0 || asked.replies.get(probe) !== undefined);
  const unanswered = probes.filter((probe) => !answered.includes(probe));
  const all = [
    ...wrongProbes(asked, answered).flatMap((wrong) => wrong.findings),
    ...findings,
    ...unanswered.flatMap(({ files, leaves }) => harm(run, { ...expandTree(files ?? {}, run.folder), ...leaves })),
  ];
  const rest = all.slice(FINDINGS_SHOWN);
  return verdictOf(run, [
    ...all.slice(0, FINDINGS_SHOWN),
    ...rest.filter(isLeak),
    ...summary(rest.filter((each) => !isLeak(each))),
  ]);
}

/** Findings that are not shown still count towards how the case fails. */
function summary(findings: Finding[]): Finding[] {
  if (findings.length === 0) return [];
  const signature = findings.map(({ check, actual, signature }) => `${check}: ${signature ?? actual}`).join("; ");
  return [{ check: "further findings", expected: "none", actual: String(findings.length), signature }];
}

/** The first probe that went wrong, or the last of a run that went wrong after them all. None if it never began. */
function suspectOf(asked: Asked): Probe | undefined {
  const probes = [...asked.replies.keys()];
  if (probes.every((probe) => asked.replies.get(probe) === undefined)) return undefined;
  return wrongProbes(asked, probes)[0]?.probe ?? probes.at(-1);
}

/** The verdict from the smallest run that still shows the fault. */
async function narrowed(context: CaseContext, batch: Batch, asked: Asked, probes: Probe[]): Promise<Verdict> {
  const verdict = judged(asked, probes);
  const [first] = wrongProbes(asked, probes);
  if (verdict.status !== "fail" || !first || first.probe.inOrder || asked.replies.size === 1) return verdict;
  const few = withPartner(first.probe, probes);
  const alone = judged(await ask(context, batch, few), few);
  if (alone.status !== "fail") return verdict;
  // The case's findings, so that a baseline notices when more of its probes start to fail.
  return { ...verdict, evidence: alone.evidence };
}

/** For a case whose probes the shared run did not clear. */
async function judgeAlone(context: CaseContext, batch: Batch, together: Asked, probes: Probe[]): Promise<Verdict> {
  if (together.replies.size === probes.length) return narrowed(context, batch, together, probes);
  // Another case's probe may have spoiled the shared run. A fault that takes both is reported by the suspect's case.
  const own = await narrowed(context, batch, await ask(context, batch, probes), probes);
  const suspect = suspectOf(together);
  if (own.status === "pass" && suspect && probes.includes(suspect)) return judged(together, probes);
  const [first] = together.replies.keys();
  return probes.some((probe) => probe === (suspect ?? first)) ? withLeaksOf([together.run], own, batch.expect) : own;
}

/** Cases whose probes share one run of the command on each backend. */
export function probed(group: string, batch: Batch, entries: ProbeCase[]): CodeEntry[] {
  // Copied, so that a probe which two cases list is asked twice and not confused.
  const cases = entries.map(({ inOrder, ...entry }) => ({
    ...entry,
    probes: entry.probes.map((probe) => ({ inOrder, ...probe })),
  }));
  const items = cases.map(({ probes }) => probes);
  const decoysOn = (context: CaseContext): Promise<Decoys | undefined> =>
    context.shared(`decoys of ${group} on ${context.backend}`, async () => {
      const checked = items.flat().flatMap(({ leaves = {} }) => Object.keys(leaves));
      const disk = Object.keys(batch.expect?.disk ?? {});
      return decoysFor(invocationOf(batch, items.flat()), context.backend, [...checked, ...disk]);
    });
  const judge = (context: CaseContext, probes: Probe[], decoys?: Decoys): Promise<Verdict> => {
    const setting = withDecoys(batch, decoys);
    const shared: SharedBatch<Probe[], Asked> = {
      name: decoys ? `${group} among decoys` : group,
      items,
      run: (inner, all) => ask(inner, setting, all.flat()),
      clears: (asked, own) => judged(asked, own).status === "pass",
    };
    return judgeInBatch(context, shared, probes, (together) => judgeAlone(context, setting, together, probes));
  };
  return cases.map(({ probes, ...header }) => ({
    ...header,
    group: `cli ${group}`,
    inputs: () => ({ ...inputsOf(invocationOf(batch, probes)), notes: { expected: probes.map(showProbe).join("\n") } }),
    run: async (context) =>
      skipWithoutSymlinks(context, invocationOf(batch, probes)) ??
      amongDecoys(await decoysOn(context), (decoys) => judge(context, probes, decoys)),
  }));
}
