/** What a run must do, given only its own request and the language state that its context has committed. */

import { completed, denied, exited, linkError, runtimeError, terminalHostError } from "../../rows/outcomes.ts";
import type { OutcomePattern } from "../../rows/schema.ts";
import { type EngineName, mayCall, numberStamp, ownerOf, REGISTRIES, RIGHTS, stamp } from "./authority.ts";
import type { SetName, Trouble } from "./schema.ts";
import {
  type Effect,
  hasImports,
  type LanguageState,
  type Machine,
  type ModuleName,
  STATEMENTS,
} from "./statements.ts";

/** A link or a run, as the fakes and the prediction know it. */
export interface Request {
  /** Counts from 1 in a history. */
  number: number;
  engine: EngineName;
  set: SetName;
  trouble?: Trouble | undefined;
}

const HOST_CALL_FUEL = 10;

const FILE_EFFECTS = {
  read: ["default", "Read"],
  "read-other": ["other", "Read"],
  write: ["default", "Write"],
  size: ["default", "Metadata"],
  list: ["default", "List"],
} as const;

/** The end of a script, which a `try` stops if it is a RuntimeError. */
class End {
  readonly outcome: OutcomePattern;

  constructor(outcome: OutcomePattern) {
    this.outcome = outcome;
  }
}

export function argumentsOf({ number, trouble }: Request): string[] | undefined {
  return trouble?.kind === "no-arguments" ? undefined : [stamp("request.argument", number)];
}

function linkFailure({ set, trouble }: Request): OutcomePattern[] | undefined {
  if (!RIGHTS[set].process) return [denied];
  if (trouble?.kind === "missing-module") return [terminalHostError(), linkError()];
  return trouble?.kind === "invalid-module" ? [linkError()] : undefined;
}

/** What becomes of a module that an earlier run committed. Only the later revision says: the last of these. */
export type LoadedModules = "are skipped" | "run again" | "must be the same";

function declaredBy({ set, number }: Request, module: ModuleName): string {
  return stamp(`${ownerOf(set)}.${module}`, number);
}

/** Each link gets other sources. `b` imports `a`. */
function changesAModule(script: string[], link: Request, before: LanguageState): boolean {
  const linked: ModuleName[] = script.includes("import-b") ? ["a", "b"] : hasImports(script) ? ["a"] : [];
  return linked.some((module) => before[module] !== undefined && before[module] !== declaredBy(link, module));
}

export class Prediction implements Machine {
  /** As a commit would leave it. */
  readonly state: LanguageState;
  readonly outcomes: OutcomePattern[];
  stdout = "";
  /** The fake that each call for a value, and each write to a file, goes to. */
  readonly asked: string[] = [];
  /** All that it may know: its context's state, its argument, and what it was answered. */
  known: string;
  readonly leastCharges = { Fuel: 0, HostCalls: 0, InputCalls: 0, OutputCalls: 0, OutputBytes: 0 };
  readonly #request: Request;
  readonly #link: Request;
  readonly #loaded: Set<ModuleName>;
  #fallibleCalls = 0;

  constructor(script: string[], request: Request, link: Request, before: LanguageState, loaded: LoadedModules) {
    this.state = structuredClone(before);
    this.known = JSON.stringify([before, argumentsOf(request)]);
    this.#request = request;
    this.#link = link;
    this.#loaded = new Set((["a", "b"] as const).filter((name) => loaded !== "run again" && before[name]));
    const isRefused = loaded === "must be the same" && changesAModule(script, link, before);
    this.outcomes = (hasImports(script) && linkFailure(link)) || [
      isRefused ? runtimeError("import") : this.#run(script),
    ];
  }

  need<T>(value: T | undefined): T {
    return value ?? this.raise("name");
  }

  argument(): string {
    return argumentsOf(this.#request)?.[0] ?? this.raise("index");
  }

  raise(kind: string): never {
    throw new End(runtimeError(kind));
  }

  exit(code: number): never {
    this.#callHost(RIGHTS[this.#request.set].process);
    throw new End(exited(code));
  }

  quietly(action: () => unknown): void {
    this.#catching(action);
  }

  show(label: string, value: () => unknown): void {
    const kind = this.#catching(() => this.#print(`${label} ${value()}\n`));
    if (kind) this.#print(`${label} ${kind}\n`);
  }

  load(module: ModuleName): void {
    if (this.#loaded.has(module)) return;
    this.#loaded.add(module);
    if (module === "b") this.load("a");
    this.state[module] = this.#learn(declaredBy(this.#link, module));
    if (module === "a" && this.#link.trouble?.kind === "failing-module") this.raise("zero_division");
  }

  perform(effect: Effect): string {
    const { set, engine, number } = this.#request;
    const [owner, rights] = [ownerOf(set), RIGHTS[set]];
    if (this.state.shadows && (effect === "now" || effect === "lookup")) return "shadow";
    switch (effect) {
      case "args":
        return argumentsOf(this.#request)?.join() ?? "";
      case "late":
        return this.raise("name");
      case "env":
      case "other-env":
        this.#callHost(rights.env);
        return rights.env?.includes(effect === "env" ? "KEY" : "OTHER") ? this.#learn(stamp(`${owner}.env`)) : "null";
      case "now":
        this.#callHost(rights.process);
        return `${numberStamp(owner, number, this.#askFallible(`${owner}.clock`))}`;
      case "input":
        this.#callHost(rights.process);
        this.leastCharges.InputCalls++;
        return this.#learn(stamp(`${owner}.stdin`, number, this.#askFallible(`${owner}.stdin`)));
      case "lookup":
      case "notify":
        this.#callHost(mayCall(set, engine, effect), REGISTRIES[engine][effect]?.fuel);
        return this.#learn(stamp(`${engine}.${effect}`, number, this.#askFallible(`${engine}.${effect}`)));
      default: {
        const [mount, operation] = FILE_EFFECTS[effect];
        this.#callHost(rights.mounts?.[mount]?.includes(operation));
        if (effect === "size") return `${numberStamp(owner, number)}`;
        const nth = this.asked.push(`${owner}.${mount}`);
        return effect === "write" ? "true" : this.#learn(stamp(`${owner}.${mount}`, number, nth));
      }
    }
  }

  #run(script: string[]): OutcomePattern {
    try {
      for (const name of script) STATEMENTS[name]?.act(this);
      return completed;
    } catch (thrown) {
      if (thrown instanceof End) return thrown.outcome;
      throw thrown;
    }
  }

  /** The kind of the error that `action` raised, if any. */
  #catching(action: () => unknown): string | undefined {
    try {
      action();
      return undefined;
    } catch (thrown) {
      if (thrown instanceof End && thrown.outcome.kind === "RuntimeError") return thrown.outcome.code;
      throw thrown;
    }
  }

  /** A function's cost may replace the fixed charge or add to it. */
  #callHost(granted: unknown, cost = 0): void {
    this.leastCharges.HostCalls++;
    this.leastCharges.Fuel += Math.max(HOST_CALL_FUEL, granted ? cost : 0);
    if (!granted) this.raise("capability");
  }

  /** Only these adapters are made to fail: what a script sees of a failing file or print is left open. */
  #askFallible(fake: string): number {
    const { trouble } = this.#request;
    const nth = this.asked.push(fake);
    if (trouble?.kind === "host-error" && trouble.at === ++this.#fallibleCalls) this.raise("host");
    return nth;
  }

  #print(line: string): void {
    this.#callHost(RIGHTS[this.#request.set].stdout);
    this.stdout += line;
    this.leastCharges.OutputCalls++;
    // A denial may be printed under its shorter kind.
    this.leastCharges.OutputBytes += line.replace(" capability", " sandbox").length;
  }

  #learn(value: string): string {
    this.known += ` ${value}`;
    return value;
  }
}
