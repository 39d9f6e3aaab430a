/** A script's call of a registered host function (CAP 11.2). */
import { type Payload, payload } from "../audit/events.ts";
import { HOST_CALL } from "../budgets/fuel.ts";
import { AdapterError } from "../capabilities/adapter-error.ts";
import { authorizeHostFunction, Denied } from "../capabilities/authorize.ts";
import type { HostCall } from "../capabilities/host-call.ts";
import { toScript } from "../capabilities/projection.ts";
import { argumentPolicy, payloadClassOf } from "../capabilities/redaction.ts";
import type { RegisteredFunction } from "../capabilities/registry.ts";
import type { HostCost, HostValue } from "../capabilities/traits.ts";
import type { Task } from "../execution/task.ts";
import type { CallSite } from "../language/ast.ts";
import { fromHostValue, isReturnable, payloadBytes, toHostValue, valueUnits } from "../values/host-values.ts";
import { checkArity } from "./arity.ts";
import type { Runtime } from "./runtime.ts";

/** No argument runs unless the arity is right, the function is granted and a call can still be afforded. */
export function* prepareHostFunction(runtime: Runtime, registered: RegisteredFunction, site: CallSite): Task<void> {
  checkArity(registered.descriptor.name, registered.arity, site.argumentCount);
  const denied = authorizeHostFunction(runtime.invocation.grants, registered) instanceof Denied;
  // This throws the denial, once it has been billed and audited.
  if (denied) yield* toScript(runtime.dispatcher, hostCall(runtime, registered, []));
  runtime.dispatcher.ensure({ Fuel: HOST_CALL.amount, HostCalls: 1n });
}

export function* callHostFunction(runtime: Runtime, registered: RegisteredFunction, site: CallSite): Task<void> {
  const args: HostValue[] = [];
  for (const value of runtime.stack.top(site.argumentCount)) args.push(yield* toHostValue(runtime.fuel, value));
  const result = yield* toScript(runtime.dispatcher, hostCall(runtime, registered, args));
  const value = yield* runtime.allocator.adopt(fromHostValue(result, site.line));
  runtime.stack.replace(site.argumentCount, value);
}

function costOf({ baseFuel, perArgumentFuel, perValueUnitFuel }: HostCost, args: HostValue[]): bigint {
  const units = args.reduce<number>((sum, value) => sum + valueUnits(value), 0);
  return baseFuel + perArgumentFuel * BigInt(args.length) + perValueUnitFuel * BigInt(units);
}

function hostCall(
  runtime: Runtime,
  registered: RegisteredFunction,
  args: HostValue[],
): HostCall<RegisteredFunction, HostValue> {
  const { descriptor } = registered;
  const argumentPayload = (value: HostValue, index: number): Payload =>
    payload.sized(payloadClassOf(argumentPolicy(descriptor, index)), payloadBytes(value));
  return {
    name: descriptor.name,
    capability: "HostFunction",
    authority: authorizeHostFunction(runtime.invocation.grants, registered),
    resource: [payload.identifier(descriptor.name)],
    request: args.map(argumentPayload),
    changesHost: true,
    fuel: costOf(descriptor.cost, args),
    maxResponseBytes: descriptor.cost.maxResultBytes ?? undefined,
    *perform({ implementation }, call) {
      const result = yield* call.step(implementation, (context) => implementation.call(context, args));
      if (!isReturnable(result)) throw AdapterError.host("invalid_result", "a script cannot hold this result");
      return result;
    },
    response: (result) => [payload.sized(payloadClassOf(descriptor.resultAudit), payloadBytes(result))],
  };
}
