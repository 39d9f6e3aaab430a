/** A call in two halves: the checks that come before its arguments run, and the rest. */
import { INVOCATION } from "../budgets/fuel.ts";
import { type Builtin, BuiltinCall } from "../builtins/builtin.ts";
import type { Task } from "../execution/task.ts";
import type { CallSite } from "../language/ast.ts";
import { errors } from "../language/errors.ts";
import { Closure, typeName, type Value } from "../values/value.ts";
import { checkArity } from "./arity.ts";
import type { Callee } from "./callables.ts";
import { callHostFunction, prepareHostFunction } from "./host-functions.ts";
import { isTask } from "./operators.ts";
import type { Runtime } from "./runtime.ts";
import { checkCallDepth, invoke } from "./user-functions.ts";

export function prepareCall(runtime: Runtime, callee: Callee, site: CallSite): Task<void> {
  runtime.line = site.line;
  if (callee.origin === "builtin") return prepareBuiltin(runtime, callee.builtin, site);
  if (callee.origin === "host") return prepareHostFunction(runtime, callee.registered, site);
  return prepareUserFunction(runtime, runtime.stack.peek(), site);
}

/** Replaces the arguments on the stack, and a user's callee below them, with the result. */
export function finishCall(runtime: Runtime, callee: Callee, site: CallSite): Task<void> {
  runtime.line = site.line;
  if (callee.origin === "builtin") return callBuiltin(runtime, callee.builtin, site);
  if (callee.origin === "host") return callHostFunction(runtime, callee.registered, site);
  return invoke(runtime, site.argumentCount);
}

function* prepareUserFunction(runtime: Runtime, callee: Value, site: CallSite): Task<void> {
  if (!(callee instanceof Closure)) throw errors.notCallable(typeName(callee));
  while (!runtime.fuel.burn(INVOCATION)) yield runtime.fuel.signal;
  checkCallDepth(runtime);
  const { length } = callee.code.definition.parameters;
  checkArity(callee.name, { min: length, max: length }, site.argumentCount);
}

function* prepareBuiltin({ fuel }: Runtime, builtin: Builtin, site: CallSite): Task<void> {
  while (!fuel.burn(INVOCATION)) yield fuel.signal;
  if (builtin.arityFirst) checkArity(builtin.name, builtin.arity, site.argumentCount);
  if (builtin.changesVariable && !site.target) throw errors.listVariable(builtin.name);
}

function* callBuiltin(runtime: Runtime, builtin: Builtin, site: CallSite): Task<void> {
  const { stack } = runtime;
  const base = stack.height - site.argumentCount;
  checkArity(builtin.name, builtin.arity, site.argumentCount);
  const step = builtin.run(new BuiltinCall(runtime, builtin.name, site));
  const result = isTask(step) ? yield* step : step;
  stack.replace(stack.height - base, result);
}
