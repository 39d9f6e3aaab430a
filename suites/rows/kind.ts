/** Rows of plain data that are played by code of their own, written out in a table or generated. */
import type { Arbitrary } from "fast-check";
import type { Case, Evidence, TableFile } from "../case.ts";
import { play } from "../embedding/play.ts";
import type { Session } from "../embedding/session.ts";
import { cases } from "./cases.ts";
import { type Fc, search } from "./property.ts";

interface Header {
  name: string;
  clause: string | string[];
}

export interface RowKind<Body> {
  /** Its key among the builders of `suites/tables.ts`. */
  name: string;
  play(session: Session, body: Body): Promise<void>;
  inputs(body: Body): Evidence;
  incomparable?(body: Body): boolean;
}

export interface Generator<Body> extends Header {
  runs: number;
  generate(fc: Fc): Arbitrary<Body | Promise<Body>>;
}

export function casesOfKind<Body>(kind: RowKind<Body>, requirement: string, rows: (Header & Body)[]): Case[] {
  return rows.flatMap((row) => {
    const { name, clause } = row;
    const steps = (session: Session): Promise<void> => kind.play(session, row);
    return cases(requirement, [{ name, clause, incomparable: kind.incomparable?.(row), play: steps }]).map((built) => ({
      ...built,
      inputs: () => kind.inputs(row),
      table: () => ({ kind: kind.name, requirement, rows: [row] }),
    }));
  });
}

/** A failure is shrunk, and reported as a row that replays without the generator. */
export function propertyOfKind<Body>(kind: RowKind<Body>, requirement: string, generator: Generator<Body>): Case {
  const { name, clause, runs, generate } = generator;
  const run: Case["run"] = async (context) => {
    const { verdict } = await search(context, runs, generate, async (generated) => {
      const body = await generated;
      context.heartbeat(kind.inputs(body).script);
      const { verdict } = await play(context, (session) => kind.play(session, body));
      const replay: TableFile = { kind: kind.name, requirement, rows: [{ name: `${name}-replay`, clause, ...body }] };
      return "evidence" in verdict ? { ...verdict, evidence: { ...verdict.evidence, replay } } : verdict;
    });
    return verdict;
  };
  const clauses = [clause].flat();
  return { id: `${requirement}/${name}`, surface: "embedding", clauses, backends: "each", sampled: true, run };
}
