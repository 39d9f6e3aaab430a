/** Grows a random program from the grammar, keeping track of the names in scope. */
import type { Random } from "fast-check";
import { NEXT_RUN } from "../comparison/world.ts";
import { ENDINGS, EXPRESSIONS, type Offer, type Place, type Rule, STATEMENTS } from "./grammar.ts";
import { blockOf, type Program, SIMPLEST, type Sort, type Syntax } from "./syntax.ts";

export interface ProgramOptions {
  offers: Offer[];
  /** Whether a program may end by an uncaught error or by `exit`. Default: true. */
  mayStop?: boolean;
  /** No program uses all the rules of any one of these sets. */
  avoid?: string[][];
}

interface Scope {
  /** A name's first letter is its kind. */
  names: string[];
  places: Place[];
  depth: number;
}

interface Template {
  rule: string;
  weight: number;
  needs: string[];
  /** Text at even positions and holes at odd ones. */
  pieces: string[];
  kindsUsed: string[];
  nests: boolean;
  infix: boolean;
}

const DEEPEST_BLOCK = 3;
const DEEPEST_EXPRESSION = 3;
const FUNCTION_KINDS = "fphrmg";
/** What followed one of these would never run. */
const JUMPS = ["break", "continue", "return"];
const DATA_KINDS = "nsld";
const PLACES: string[] = ["raises", "loop", "function", "top", "once"] satisfies Place[];

/** What each sort of block adds to the places around it, and which of those it keeps. */
const BLOCKS: Record<string, { adds: Place[]; keeps: Place[] }> = {
  block: { adds: [], keeps: ["raises", "loop", "function", "once"] },
  try: { adds: ["raises"], keeps: ["loop", "function", "once"] },
  loop: { adds: ["loop"], keeps: ["raises", "function"] },
  body: { adds: ["function"], keeps: [] },
  leaf: { adds: ["function"], keeps: [] },
  risky: { adds: ["function", "raises"], keeps: [] },
};

function templatesOf(rules: Record<string, Rule>, sort: Syntax["sort"]): Template[] {
  return Object.entries(rules).map(([rule, [text, weight, ...needs]]) => {
    const pieces = text.split(/<([a-z]+(?::[a-z]|\+[a-z-]+)?)>/);
    const holes = pieces.filter((_, index) => index % 2 === 1);
    const outsideBrackets = text.replace(/\(.*?\)|\{.*\}|\[.*?\]/g, "");
    return {
      rule,
      weight,
      needs,
      pieces,
      kindsUsed: holes.filter((hole) => hole.startsWith("use:")).map((hole) => hole.slice(-1)),
      nests: holes.some((hole) => (sort === "statement" ? hole.replace(/\+.*/, "") in BLOCKS : !hole.includes(":"))),
      infix: sort !== "statement" && sort !== "callback" && outsideBrackets.includes(" "),
    };
  });
}

const TEMPLATES = new Map<string, Template[]>([
  ["statement", templatesOf(STATEMENTS, "statement")],
  ["ending", templatesOf(ENDINGS, "statement")],
  ...Object.entries(EXPRESSIONS).map(([sort, rules]) => [sort, templatesOf(rules, sort as Sort)] as const),
]);

class Grower {
  readonly #random: Random;
  readonly #options: ProgramOptions;
  readonly #templates = new Map<string, Template[]>();
  readonly #avoided: Set<string | undefined>;
  #serial = 0;

  constructor(random: Random, options: ProgramOptions) {
    this.#random = random;
    this.#options = options;
    this.#avoided = new Set(options.avoid?.map((rules) => this.#pick(rules)));
    // Each program stresses a few rules, so that rare ones meet more often than even weights would let them.
    for (const [sort, templates] of TEMPLATES) {
      const offered = templates.filter(
        ({ rule, needs }) =>
          !this.#avoided.has(rule) && needs.every((need) => PLACES.includes(need) || this.#offers(need)),
      );
      const weighted = offered.map((template) => ({ ...template, weight: template.weight * this.#pick([1, 1, 1, 5]) }));
      this.#templates.set(sort, weighted);
    }
  }

  program(): Program {
    const scope: Scope = { names: [], places: ["top", "once"], depth: 0 };
    const statements = this.#statements(scope, this.#random.nextInt(4, 10));
    if (this.#options.mayStop !== false && this.#random.nextBoolean()) {
      const ending = this.#choose("ending", scope, true);
      if (ending) statements.push(this.#fill(ending, "statement", scope, 0));
    }
    return blockOf([...statements, ...this.#probes(scope)]);
  }

  /** Shows what the program left behind: to a later run, where there can be one. */
  #probes({ names }: Scope): Syntax[] {
    const probes = [...new Set(names)].flatMap((name): Syntax[] => {
      const value = DATA_KINDS.includes(name.charAt(0)) ? name : /^[fg]/.test(name) && `${name}(1)`;
      return value ? [{ sort: "statement", rule: "probe", parts: [`print(${value})`], uses: [name] }] : [];
    });
    if (this.#avoided.has("probe")) return [];
    const later = this.#offers("runs") && !this.#avoided.has("next-run");
    return later ? [{ sort: "statement", rule: "next-run", parts: [NEXT_RUN] }, ...probes] : probes;
  }

  /** Adds what they declare to `scope`. */
  #statements(scope: Scope, count: number): Syntax[] {
    const statements: Syntax[] = [];
    while (statements.length < count) {
      const template = this.#choose("statement", scope, scope.depth < DEEPEST_BLOCK);
      if (!template) break;
      const statement = this.#fill(template, "statement", scope, 0);
      statements.push(statement);
      scope.names.push(...(statement.declares ?? []));
      if (JUMPS.includes(template.rule)) break;
    }
    return statements;
  }

  #block(kind: string, outer: Scope, bound: string[], last?: string): Syntax {
    const { adds, keeps } = BLOCKS[kind] as (typeof BLOCKS)[string];
    const visible = outer.names.filter((name) => kind !== "leaf" || !FUNCTION_KINDS.includes(name.charAt(0)));
    const places = [...adds, ...outer.places.filter((place) => keeps.includes(place))];
    const scope: Scope = { names: [...visible, ...bound], places, depth: outer.depth + 1 };
    const statements = this.#statements(scope, this.#random.nextInt(1, scope.depth === 1 ? 3 : 2) - (last ? 1 : 0));
    const closing = this.#templates.get("statement")?.find(({ rule }) => rule === last);
    if (closing) statements.push(this.#fill(closing, "statement", scope, 0));
    if (adds.includes("function")) {
      statements.push({ sort: "statement", parts: ["return ", this.#expression("int", scope, 1)], uses: ["function"] });
    }
    return { ...blockOf(statements), binds: [...adds, ...bound] };
  }

  #expression(sort: Sort, scope: Scope, depth: number): Syntax {
    const template = this.#choose(sort, scope, this.#random.nextInt(1, DEEPEST_EXPRESSION) > depth || sort === "any");
    return template ? this.#fill(template, sort, scope, depth + 1) : { sort, parts: [SIMPLEST[sort]] };
  }

  #fill({ rule, needs, pieces, infix }: Template, sort: Syntax["sort"], scope: Scope, depth: number): Syntax {
    // `break` needs its loop, and `return` its function, as a variable needs its `let`.
    const uses = needs.filter((need) => need === "loop" || need === "function");
    const names = { use: uses as string[], bind: [] as string[], new: [] as string[] };
    const made: Record<string, string> = {};
    const parts = pieces.map((piece, index): string | Syntax => {
      if (index % 2 === 0) return piece;
      const [hole = "", kind] = piece.split(":");
      if (kind === undefined) return this.#hole(hole, scope, names.bind, depth);
      if (hole === "same") return made[kind] as string;
      made[kind] = this.#name(hole, kind, scope, names.bind);
      names[hole as keyof typeof names].push(made[kind]);
      return made[kind];
    });
    const [only, ...others] = parts.filter((part) => part !== "");
    if (typeof only === "object" && others.length === 0) return { ...only, sort };
    // A statement binds names for its blocks only: `for x in [x]` reads an outer `x`.
    const binds = sort === "statement" ? [] : names.bind;
    return { sort, rule, parts, infix, uses: names.use, binds, declares: names.new };
  }

  #hole(hole: string, scope: Scope, bound: string[], depth: number): Syntax {
    const [kind = "", last] = hole.split("+");
    if (kind in BLOCKS) return this.#block(kind, scope, bound, last);
    if (hole !== "result") return this.#expression(hole as Sort, scope, depth);
    const places = scope.places.filter((place) => place === "raises");
    return this.#expression("int", { ...scope, names: [...scope.names, ...bound], places }, depth);
  }

  #name(hole: string, kind: string, scope: Scope, bound: string[]): string {
    const known = scope.names.filter((name) => name.startsWith(kind) && !bound.includes(name));
    const shadows = DATA_KINDS.includes(kind) && known.length > 0 && this.#random.nextInt(0, 3) === 0;
    return hole === "use" || shadows ? this.#pick(known) : `${kind}${++this.#serial}`;
  }

  #choose(sort: string, { names, places }: Scope, mayNest: boolean): Template | undefined {
    const fitting = (this.#templates.get(sort) ?? []).filter(
      ({ needs, kindsUsed, nests }) =>
        (mayNest || !nests) &&
        needs.every((need) => !PLACES.includes(need) || places.includes(need as Place)) &&
        kindsUsed.every((kind) => names.some((name) => name.startsWith(kind))),
    );
    // The last draw fits nothing, and so gives the simplest expression its turn.
    const total = fitting.reduce((sum, { weight }) => sum + weight, sort in SIMPLEST ? 1 : 0);
    let draw = this.#random.nextInt(1, Math.max(total, 1));
    return fitting.find(({ weight }) => {
      draw -= weight;
      return draw <= 0;
    });
  }

  #offers(need: string): boolean {
    return this.#options.offers.includes(need as Offer);
  }

  #pick<T>(items: T[]): T {
    return items[this.#random.nextInt(0, items.length - 1)] as T;
  }
}

export function growProgram(random: Random, options: ProgramOptions): Program {
  return new Grower(random, options).program();
}
