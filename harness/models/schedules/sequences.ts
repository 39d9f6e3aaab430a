/** Every short sequence of control moves, less those that the state of the executions makes pointless. */
import type { Case } from "../../case.ts";
import { play } from "../../drivers/embedding/play.ts";
import { caseOf, type Header } from "../../header.ts";
import { rounds } from "../../search.ts";
import { SCHEDULE, type Schedule } from "./schedule.ts";

/** Where sequences begin, and what they are made of. */
export interface Opening extends Schedule {
  alphabet: string[];
  /** At default settings. `--stress` goes on to longer ones. */
  longest: number;
  /** Follows each sequence. */
  closing?: string[];
}

const STOPS = ["cancel", "expire", "drop"] as const;
const POLLS = ["poll", "advance"];

export type Theme = (typeof STOPS)[number] | "none";

/** Whether `move` could change or show something after `earlier`. Rows of their own repeat each move in vain. */
function isWorthMaking(move: string, earlier: string[]): boolean {
  const [verb = "", letter] = move.split(" ");
  const own = earlier.filter((other) => other.endsWith(` ${letter}`)).map((other) => other.slice(0, -2));
  const since = (last: string[]): string[] => own.slice(own.findLastIndex((other) => last.includes(other)) + 1);
  if (move === earlier.at(-1)) return false;
  if (verb === "expire") return !earlier.includes(move);
  const sincePoll = since(POLLS);
  if (verb === "complete" || verb === "wake") return own.includes("advance") && !sincePoll.includes(verb);
  if (verb.startsWith("ack") || verb === "fail") return !sincePoll.some((other) => /^(ack|fail)/.test(other));
  if (own.includes("drop")) return false;
  if (verb === "cancel") return !own.includes(verb);
  const paused = since(["resume"]).includes("pause");
  return verb === "pause" ? !paused : verb !== "resume" || paused;
}

function* sequencesOf(length: number, alphabet: string[], earlier: string[]): Iterable<string[]> {
  if (length === 0) yield [];
  else {
    for (const move of alphabet.filter((candidate) => isWorthMaking(candidate, earlier))) {
      for (const rest of sequencesOf(length - 1, alphabet, [...earlier, move])) yield [move, ...rest];
    }
  }
}

/** The first move that ends an execution. */
function themeOf(moves: string[]): Theme {
  return moves.flatMap((move) => STOPS.filter((stop) => move.startsWith(stop)))[0] ?? "none";
}

/** Shortest first, so the first that fails needs no shrinking. */
function* schedulesOf(openings: Opening[], theme: Theme | undefined, extra: number): Iterable<Schedule> {
  for (let length = 1; openings.some(({ longest }) => length <= longest + extra); length++) {
    for (const { alphabet, longest, closing = [], ...schedule } of openings) {
      if (extra > 0 ? length !== longest + extra : length > longest) continue;
      for (const moves of sequencesOf(length, alphabet, schedule.moves)) {
        // Each schedule goes on to poll anyway.
        if (moves.at(-1) === "advance a" || (theme && themeOf(moves) !== theme)) continue;
        yield { ...schedule, moves: [...schedule.moves, ...moves, ...closing] };
      }
    }
  }
}

export interface Enumeration extends Header {
  openings: Opening[];
  /** Only the sequences that this move ends, so that each is tried under the clause that it is about. */
  theme?: Theme;
}

/** Scheduling lies outside the backends, so one of them serves. */
export function everySequence(requirement: string, { openings, theme, ...header }: Enumeration): Case {
  return caseOf(requirement, header, { backends: "none", sampled: true }, async (context) => {
    const more = rounds(context)[Symbol.iterator]();
    for (let extra = 0; !more.next().done; extra++) {
      for (const schedule of schedulesOf(openings, theme, extra)) {
        if (extra > 0 && more.next().done) break;
        context.heartbeat(schedule.moves.join(", "));
        const { verdict } = await play(context, (session) => SCHEDULE.play(session, schedule));
        if (verdict.status === "pass") continue;
        if (!("evidence" in verdict)) return verdict;
        const rows = [{ name: `${header.name}-replay`, clause: header.clause, ...schedule }];
        const replay = { kind: SCHEDULE.kind, requirement, rows };
        return { ...verdict, evidence: { ...verdict.evidence, script: SCHEDULE.inputs(schedule).script, replay } };
      }
    }
    return { status: "pass" };
  });
}
