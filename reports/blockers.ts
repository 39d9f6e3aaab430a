/** Traces each blocked case to what it waits for. */
import { groupBy, reasonOf, smallestFirst } from "./groups.ts";
import type { CaseResult } from "./results.ts";
import { oneLine } from "./text.ts";

/** Something that keeps cases from starting, where no failing case stands for it. */
export interface SetUpFault {
  title: string;
  detail: string;
  /** The option that the command refuses. */
  option?: string;
  example: CaseResult;
  blocked: CaseResult[];
}

/** Under each case at the end of a chain of reasons, the blocked cases that lead to it. One that names none is its own. */
export function blockersOf(blocked: CaseResult[], troubled: CaseResult[]): Map<CaseResult, CaseResult[]> {
  const byId = groupBy(troubled, ({ id }) => id);
  const waiting = new Set(blocked);
  const failuresAlike = groupBy(
    troubled.filter((result) => !waiting.has(result)),
    wayOfFailing,
  );
  const awaitedBy = (result: CaseResult): CaseResult | undefined => {
    const { reason, surface, backend } = result;
    // A replay names no case: it is blocked because its row fails even when nothing is varied.
    if (reason === undefined) return failuresAlike.get(wayOfFailing(result))?.[0];
    const [id = ""] = /\b([A-Z]+-AT-\d+|LANGUAGE)\/[\w./+-]*[\w+-]/.exec(reason.slice(0, 1000)) ?? [];
    const named = (byId.get(id) ?? []).filter((each) => each.surface === surface);
    return named.find((each) => each.backend === backend) ?? named[0];
  };
  return groupBy(blocked, (result) => {
    const chain = new Set([result]);
    let last = result;
    for (let next = awaitedBy(last); next && waiting.has(last) && !chain.has(next); next = awaitedBy(last)) {
      chain.add(next);
      last = next;
    }
    return last;
  });
}

function wayOfFailing({ clauses, findings }: CaseResult): string {
  return `${clauses[0]} ${findings?.[0]?.check}`;
}

function isRefusal({ findings = [] }: CaseResult): boolean {
  return findings.some(({ actual }) => actual.startsWith("the command refuses the case's options"));
}

export function optionsOf({ evidence }: CaseResult): string[] {
  const words = evidence?.command?.match(/(?<= )--(profile \w+|[a-z][a-z-]*)/g) ?? [];
  return [...new Set(words)].filter((word) => word !== "--vm");
}

/** Whether a failure has the very stderr with which the command turned a blocked case away. */
export function isUsageError(blocked: CaseResult[]): (result: CaseResult) => boolean {
  const usages = new Set(blocked.filter(isRefusal).map(({ evidence }) => evidence?.stderr));
  return ({ evidence }) => Boolean(evidence?.stderr) && usages.has(evidence?.stderr);
}

export function setUpFaults(roots: [root: CaseResult, blocked: CaseResult[]][]): SetUpFault[] {
  const blockedBy = new Map(roots);
  const all = smallestFirst([...blockedBy.keys()]);
  const refused = all.filter(isRefusal).sort((a, b) => optionsOf(a).length - optionsOf(b).length);
  // An option that was refused alone explains every refusal that has it. Of several, any may be the one.
  const alone = refused.map(optionsOf).flatMap((options) => (options.length === 1 ? options : []));
  const suspects = [...new Set(alone)];
  const refusals = groupBy(refused, (root) => suspects.find((option) => optionsOf(root).includes(option)));
  const others = groupBy(
    all.filter((root) => !isRefusal(root)),
    reasonOf,
  );
  const extent = (own: CaseResult[]): Pick<SetUpFault, "example" | "blocked"> => ({
    example: own[0] as CaseResult,
    blocked: own.flatMap((root) => blockedBy.get(root) ?? []),
  });
  return [
    ...[...refusals].map(([option, own]) => {
      const named = oneLine(optionsOf(own[0] as CaseResult).join(", "), 100);
      const title = option ? `The command refuses ${named}` : "The command refuses options that cases need";
      return { title, detail: option || !named ? "" : `one of ${named}`, option, ...extent(own) };
    }),
    ...[...others].map(([reason, own]) => ({
      title: reason.endsWith("did not pass") ? "A case that others need fails" : "Cases cannot start",
      detail: oneLine(reason.replace(/^its \w+ (.*) did not pass$/, "$1"), 200),
      ...extent(own),
    })),
  ];
}
