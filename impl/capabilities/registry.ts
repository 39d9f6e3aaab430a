/** The host functions that an engine knows (CAP 11.1). To be known is not to be granted. */
import { BUILTINS } from "../builtins/catalog.ts";
import { ConfigError, checkId, checkIdentifier } from "../execution/refusals.ts";
import type { Ticket } from "../execution/ticket.ts";
import { isIdentifier, KEYWORDS } from "../language/lexer.ts";
import type { ArityRange } from "../runtime/arity.ts";
import type { HostFunction, HostFunctionDescriptor } from "./traits.ts";

const MAX_NAME_BYTES = 64;
const MAX_ARITY = 1024;

export interface RegisteredFunction {
  /** A copy made at registration. */
  readonly descriptor: HostFunctionDescriptor;
  readonly arity: ArityRange;
  readonly implementation: HostFunction<Ticket>;
}

function invalid(rule: string): ConfigError {
  return new ConfigError("InvalidDescriptor", rule);
}

function validated(implementation: HostFunction<Ticket>): RegisteredFunction {
  const descriptor = structuredClone(implementation.descriptor);
  const { id, name, arity, cost, argumentAudit, mayBlock } = descriptor;
  const { min, max } = arity.kind === "Exact" ? { min: arity.count, max: arity.count } : arity;
  checkId("host_function_id", id);
  checkIdentifier("name", name, MAX_NAME_BYTES);
  if (!isIdentifier(name)) throw invalid("name_is_no_identifier");
  if (min > max) throw invalid("arity_min_above_max");
  if (max > MAX_ARITY) throw invalid("arity_too_large");
  if (argumentAudit.length !== 0 && argumentAudit.length !== max) throw invalid("argument_audit_length");
  if (cost.maxResultBytes === 0n) throw invalid("max_result_bytes_is_zero");
  if (mayBlock && !implementation.cooperative) throw invalid("synchronous_function_may_block");
  return { descriptor, arity: { min, max }, implementation };
}

export class HostFunctionRegistry {
  readonly #byName: ReadonlyMap<string, RegisteredFunction>;

  constructor(byName: ReadonlyMap<string, RegisteredFunction>) {
    this.#byName = new Map(byName);
  }

  static builder(): HostFunctionRegistryBuilder {
    return new HostFunctionRegistryBuilder();
  }

  functions(): RegisteredFunction[] {
    return [...this.#byName.values()];
  }

  named(name: string): RegisteredFunction | undefined {
    return this.#byName.get(name);
  }
}

export class HostFunctionRegistryBuilder {
  readonly #byName = new Map<string, RegisteredFunction>();
  readonly #ids = new Set<bigint>();

  register(implementation: HostFunction<Ticket>): this {
    const registered = validated(implementation);
    const { id, name } = registered.descriptor;
    if (KEYWORDS.has(name)) throw new ConfigError("DuplicateCallableName", name);
    if (BUILTINS.has(name)) throw new ConfigError("DuplicateCallableName", name);
    if (this.#byName.has(name)) throw new ConfigError("DuplicateCallableName", name);
    if (this.#ids.has(id)) throw invalid("duplicate_id");
    this.#ids.add(id);
    this.#byName.set(name, registered);
    return this;
  }

  /** Nothing registered afterwards reaches the registry. */
  build(): HostFunctionRegistry {
    return new HostFunctionRegistry(this.#byName);
  }
}
