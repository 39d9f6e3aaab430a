/** The cases that there are, before anything is known of the engine. */

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { DEFAULT_SPEC, type Spec } from "../../adapter/names.ts";
import type { AclTarget } from "../../adapter/target/acl.ts";
import type { Case, Surface, TargetFacts } from "../../harness/case.ts";
import { isInForce } from "../../harness/clause.ts";
import { CannotRun } from "../../harness/errors.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { SUITES, type Suite, type SuiteEntry } from "../../suites/index.ts";
import { comparisonsOf } from "../../suites/tm/17-backends/derived.ts";
import { loadFile } from "../input/modules.ts";
import { admits, type Selection } from "../options.ts";
import { type BySurface, indexed } from "./by-surface.ts";
import { readHolders, requirementsReached } from "./holders.ts";
import { anyOf, isAcl, isCaseId, requirementOf, type Selectable } from "./selectors.ts";

/** A case with what follows from its clauses. */
export type CatalogCase = Case & Selectable;

export interface CatalogRequest {
  selection: Selection;
  /** The target's surfaces. */
  surfaces: Surface[];
  /** The target's own tables, as absolute paths. */
  ownTables: string[];
  /** The MCP server, whose profile decides which of its cases apply. */
  acl?: AclTarget;
  callerFolder: string;
  spec?: Spec | undefined;
  /** Leaves the suites to `loadFor`. */
  lazy?: boolean | undefined;
}

const CLAUSES_BY_ID = new Map(CLAUSES.map((clause) => [clause.id, clause]));

export class Catalog {
  cases: CatalogCase[] = [];
  /** The cases that the MCP server's profile rules out. They are not among `cases`. */
  readonly notApplicable: (CatalogCase & { reason: string })[] = [];
  /** False if suites were left unloaded that may hold more cases for the requirements of these. */
  whole = true;
  /** The requirements that have all their cases here even so. */
  wholeFor: string[] | undefined;
  readonly spec: Spec;
  readonly #surfaces: Surface[];
  readonly #suites: Suite[] = [];
  readonly #unloaded = new Set<SuiteEntry>();
  readonly #acl: AclTarget | undefined;

  private constructor(surfaces: Surface[], acl: AclTarget | undefined, spec: Spec) {
    this.spec = spec;
    this.#acl = acl;
    this.#surfaces = surfaces;
  }

  /** Loads no more suites than the selection can touch. */
  static async load({
    selection,
    surfaces,
    ownTables,
    acl,
    callerFolder,
    spec = DEFAULT_SPEC,
    lazy,
  }: CatalogRequest): Promise<Catalog> {
    const catalog = new Catalog(surfaces, acl, spec);
    const replaced = selection.tables.length > 0;
    for (const given of replaced ? selection.tables : ownTables) catalog.#add(await casesIn(given, callerFolder));
    for (const each of catalog.cases) checkInForce(each, spec);
    if (replaced) await catalog.#borrowTwins();
    else {
      for (const entry of SUITES)
        if (catalog.#touches(selection, isAcl(entry.requirement))) catalog.#unloaded.add(entry);
      if (!lazy) await catalog.#loadSelected(selection);
    }
    return catalog;
  }

  /** Loads suites until these cases are there, and gives the cases that this adds. */
  async loadFor(ids: string[], facts: TargetFacts): Promise<CatalogCase[]> {
    const before = this.cases.length;
    const missing = new Set(ids);
    for (const id of missing) {
      while (missing.has(id) && this.#unloaded.size > 0) {
        const unloaded = [...this.#unloaded];
        // A case that a preflight brings may come from any suite.
        const next = unloaded.find((entry) => mayHold(entry, id)) ?? (unloaded.at(-1) as SuiteEntry);
        const known = this.cases.length;
        this.#add((await this.#loadSuite(next)).casesFor?.(facts) ?? []);
        for (const added of this.cases.slice(known)) missing.delete(added.id);
      }
    }
    return this.cases.slice(before);
  }

  /** Whether the preflight of a surface may bring more cases. */
  mayGrowOn(surface: Surface): boolean {
    return this.#suites.some((suite) => suite.casesFor && suite.default.some((each) => each.surface === surface));
  }

  /** Adds the cases that depend on what the preflights found. */
  grow(facts: TargetFacts): void {
    for (const suite of this.#suites) this.#add(suite.casesFor?.(facts) ?? []);
    this.#ruleOutByTwins();
  }

  #add(cases: Case[]): void {
    for (const each of cases.concat(comparisonsOf(cases))) {
      const fitted = this.#acl?.profile && each.forServer?.(this.#acl);
      if (typeof fitted === "string") this.notApplicable.push({ ...withClauseFacts(each), reason: fitted });
      else this.cases.push(withClauseFacts(fitted ? { ...each, ...fitted } : each));
    }
  }

  /** A case is not applicable if its twin is not. */
  #ruleOutByTwins(): void {
    // The loop also visits what it adds.
    for (const { id, reason } of this.notApplicable) {
      if (this.cases.some((each) => each.id === id)) continue;
      this.notApplicable.push(...this.cases.filter(({ twin }) => twin === id).map((each) => ({ ...each, reason })));
      this.cases = this.cases.filter(({ twin }) => twin !== id);
    }
  }

  async #loadSelected({ only, require, surfaces }: Selection): Promise<void> {
    const loadPart = only.every(isCaseId) ? this.#loadNamed : this.#loadHolders;
    const found = only.length > 0 && require.length === 0 && (await loadPart.call(this, only, surfaces));
    if (found) this.whole = this.#unloaded.size === 0;
    else for (const entry of this.#unloaded) await this.#loadSuite(entry);
  }

  /** As `#loadNamed`, for all the cases of the requirements that these selectors reach. */
  async #loadHolders(only: string[], surfaces: Surface[]): Promise<boolean> {
    const holders = readHolders();
    this.wholeFor = requirementsReached(only, holders);
    if (!this.wholeFor) return false;
    const needed = new Set(this.wholeFor.flatMap((id) => holders[id] ?? []));
    for (const entry of this.#unloaded) if (needed.has(entry.requirement)) await this.#loadSuite(entry);
    const selected = this.cases.filter(anyOf(only)).filter(({ surface }) => admits(surfaces, surface));
    return this.#loadNamed(
      selected.map(({ id }) => id),
      surfaces,
    );
  }

  async #loadSuite(entry: SuiteEntry): Promise<Suite> {
    this.#unloaded.delete(entry);
    const suite = await entry.load(this.spec);
    this.#suites.push(suite);
    this.#add(suite.default);
    return suite;
  }

  /** Loads suites until these cases and their twins are there. False if one is in none of them. */
  async #loadNamed(ids: string[], surfaces: Surface[]): Promise<boolean> {
    const [wanted, held] = [new Set(ids), new Set<string>()];
    for (;;) {
      for (let before = -1; before < wanted.size; ) {
        before = wanted.size;
        for (const { id, surface, twin } of this.cases) {
          if (!wanted.has(id) || !admits(surfaces, surface)) continue;
          held.add(id);
          if (twin) wanted.add(twin);
        }
      }
      const missing = [...wanted].find((id) => !held.has(id));
      if (missing === undefined) return true;
      const next = [...this.#unloaded].find((entry) => mayHold(entry, missing));
      if (!next) return false;
      await this.#loadSuite(next);
    }
  }

  /** The ACL suite and the Tsumugi suites have no requirement in common. */
  #touches({ only, require, surfaces }: Selection, acl: boolean): boolean {
    const own = this.#surfaces.filter((surface) => (surface === "acl") === acl);
    const reaches = (selector: string): boolean => {
      const clause = CLAUSES_BY_ID.get(selector.replace(/^clause:/, ""));
      const name = clause?.requirements[0] ?? selector;
      return /^(ACL-|CAP-|TM-|phase:)/.test(name) ? isAcl(name) === acl : true;
    };
    const admitted = surfaces.length === 0 || surfaces.some((surface) => (surface === "acl") === acl);
    return own.length > 0 && (require.some(reaches) || (admitted && (only.length === 0 || only.some(reaches))));
  }

  /** A table that runs in place of the suites may still name one of their cases as a twin. */
  async #borrowTwins(): Promise<void> {
    this.whole = false;
    if (!this.cases.some(({ twin }) => twin)) return;
    const held = indexed(this.cases);
    let builtIn: BySurface<Case> | undefined;
    for (const { surface, twin } of this.cases) {
      if (!twin || held[surface].has(twin)) continue;
      builtIn ??= await builtInCases(this.spec);
      const borrowed = builtIn[surface].get(twin);
      if (!borrowed) continue;
      const added = withClauseFacts(borrowed);
      this.cases.push(added);
      held[surface].set(twin, added);
    }
  }
}

/** A comparison's ID ends in that of its original. */
function mayHold({ requirement }: SuiteEntry, id: string): boolean {
  return id.includes(`${requirement}/`);
}

/** The cases of a table, or of the scripts that a file, a folder or a glob names. */
async function casesIn(given: string, callerFolder: string): Promise<Case[]> {
  const path = resolve(callerFolder, given);
  const isGlob = !existsSync(path) && /[*?[{]/.test(given);
  if (isGlob || path.endsWith(".tsg") || (existsSync(path) && statSync(path).isDirectory())) {
    return (await import("../input/scripts.ts")).casesFromScripts(given, callerFolder);
  }
  return (await import("../input/tables.ts")).casesFromTable(await loadFile(path), given);
}

/** A user's row is never dropped without a word. */
function checkInForce({ id, clauses }: Case, spec: Spec): void {
  const lacking = clauses.map((cited) => CLAUSES_BY_ID.get(cited)).find((clause) => clause && !isInForce(clause, spec));
  if (!lacking) return;
  const needed = lacking.introducedIn ?? DEFAULT_SPEC;
  throw new CannotRun(`${id} cites ${lacking.id}, which revision ${spec} does not have: it needs --spec ${needed}`);
}

function withClauseFacts(source: Case): CatalogCase {
  const requirements = new Set([requirementOf(source.id)]);
  let phase = source.phase ?? 0;
  for (const id of source.clauses) {
    const clause = CLAUSES_BY_ID.get(id);
    for (const requirement of clause?.requirements ?? []) requirements.add(requirement);
    phase = Math.max(phase, clause?.phase ?? 0);
  }
  return Object.assign({}, source, { requirements: [...requirements], phase });
}

async function builtInCases(spec: Spec): Promise<BySurface<Case>> {
  const suites = await Promise.all(SUITES.map(({ load }) => load(spec)));
  return indexed(suites.flatMap((suite) => suite.default));
}
