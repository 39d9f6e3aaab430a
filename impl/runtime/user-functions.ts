import { INVOCATION } from "../budgets/fuel.ts";
import type { Task } from "../execution/task.ts";
import { errors } from "../language/errors.ts";
import { Closure, typeName, type Value } from "../values/value.ts";
import type { Runtime } from "./runtime.ts";

const MAX_CALL_DEPTH = 128;

export function checkCallDepth(runtime: Runtime): void {
  if (runtime.callDepth >= MAX_CALL_DEPTH) throw errors.callDepth(MAX_CALL_DEPTH);
}

/** Replaces a closure and its arguments on the stack with what it returns. */
export function* invoke(runtime: Runtime, argumentCount: number): Task<void> {
  const { stack } = runtime;
  const closure = stack.peek(argumentCount) as Closure;
  const base = stack.height - argumentCount - 1;
  runtime.enterFrame(closure);
  if (closure.code.definition.name !== null) runtime.addLocal(closure);
  for (let depth = argumentCount - 1; depth >= 0; depth--) runtime.addLocal(stack.peek(depth));
  stack.drop(argumentCount);
  yield closure.code.body(runtime);
  runtime.leaveFrame();
  stack.replace(stack.height - base, stack.peek());
}

/** Calls `callback` for a builtin, and leaves its result on the stack. */
export function* callBack(runtime: Runtime, builtin: string, callback: Value, argument: Value): Task<void> {
  if (!(callback instanceof Closure)) throw errors.callbackType(builtin, typeName(callback));
  while (!runtime.fuel.burn(INVOCATION)) yield runtime.fuel.signal;
  checkCallDepth(runtime);
  const { length } = callback.code.definition.parameters;
  if (length !== 1) throw errors.callbackArity(builtin, length);
  runtime.stack.push(callback);
  runtime.stack.push(argument);
  yield* invoke(runtime, 1);
}
