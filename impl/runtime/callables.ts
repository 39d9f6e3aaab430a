/** The one place where a name becomes something to call (CAP 17). */
import type { Builtin } from "../builtins/builtin.ts";
import { BUILTINS } from "../builtins/catalog.ts";
import type { HostFunctionRegistry, RegisteredFunction } from "../capabilities/registry.ts";
import type { Variable } from "../language/ast.ts";
import { errors } from "../language/errors.ts";
import type { Runtime } from "./runtime.ts";

export type NamedCallable =
  { origin: "builtin"; builtin: Builtin } | { origin: "host"; registered: RegisteredFunction };

/** For the origin `user`, the value to call is on the stack. */
export type Callee = NamedCallable | { origin: "user" };

export const USER_VALUE: Callee = { origin: "user" };

export class CallableCatalog {
  readonly #registry: HostFunctionRegistry;

  constructor(registry: HostFunctionRegistry) {
    this.#registry = registry;
  }

  entries(): NamedCallable[] {
    return [
      ...Array.from(BUILTINS.values(), (builtin) => ({ origin: "builtin", builtin }) as const),
      ...this.#registry.functions().map((registered) => ({ origin: "host", registered }) as const),
    ];
  }

  resolve(name: string): NamedCallable | undefined {
    const builtin = BUILTINS.get(name);
    if (builtin) return { origin: "builtin", builtin };
    const registered = this.#registry.named(name);
    return registered && { origin: "host", registered };
  }
}

/** A user's binding comes first, then a builtin, then a host function. */
export function resolveCallee(runtime: Runtime, variable: Variable): Callee {
  const cell = runtime.cell(variable);
  if (cell) {
    runtime.stack.push(cell.value);
    return USER_VALUE;
  }
  const named = runtime.invocation.catalog.resolve(variable.name);
  if (!named) throw errors.undefinedName(variable.name);
  return named;
}
