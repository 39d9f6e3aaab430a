import type { Allocator } from "../budgets/allocator.ts";
import type { Fuel } from "../budgets/fuel.ts";
import type { CallSite } from "../language/ast.ts";
import { errors, type ScriptError } from "../language/errors.ts";
import type { ArityRange } from "../runtime/arity.ts";
import type { Step } from "../runtime/operators.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { isNumber } from "../values/numbers.ts";
import { Dict, List, Str, typeName, type Value } from "../values/value.ts";

export interface Builtin {
  readonly name: string;
  readonly arity: ArityRange;
  readonly summary: string;
  /** The authority that it needs, for the documentation. */
  readonly needs?: string;
  /** The count is checked before the arguments run, not after. */
  readonly arityFirst?: boolean;
  /** The first argument must be a variable, which the builtin changes. */
  readonly changesVariable?: boolean;
  run(call: BuiltinCall): Step;
}

export const ANY_NUMBER: ArityRange = { min: 0, max: Infinity };

export function exactly(count: number): ArityRange {
  return { min: count, max: count };
}

/** The arguments of one call, with their types checked as they are asked for. They are on the stack meanwhile. */
export class BuiltinCall {
  readonly runtime: Runtime;
  readonly fuel: Fuel;
  readonly allocator: Allocator;
  readonly name: string;
  readonly site: CallSite;
  readonly args: readonly Value[];

  constructor(runtime: Runtime, name: string, site: CallSite) {
    this.runtime = runtime;
    this.fuel = runtime.fuel;
    this.allocator = runtime.allocator;
    this.name = name;
    this.site = site;
    this.args = runtime.stack.top(site.argumentCount);
  }

  value(index: number): Value {
    return this.args[index] as Value;
  }

  int(index: number): bigint {
    const value = this.value(index);
    if (typeof value !== "bigint") throw this.wrongType(index, "Int");
    return value;
  }

  number(index: number): bigint | number {
    const value = this.value(index);
    if (!isNumber(value)) throw this.wrongType(index, "Int または Float");
    return value;
  }

  str(index: number): Str {
    const value = this.value(index);
    if (!(value instanceof Str)) throw this.wrongType(index, "Str");
    return value;
  }

  list(index: number): List {
    const value = this.value(index);
    if (!(value instanceof List)) throw this.wrongType(index, "List");
    return value;
  }

  dict(index: number): Dict {
    const value = this.value(index);
    if (!(value instanceof Dict)) throw this.wrongType(index, "Dict");
    return value;
  }

  wrongType(index: number, expected: string, actual = this.value(index)): ScriptError {
    return errors.argumentType(this.name, index + 1, expected, typeName(actual));
  }
}
