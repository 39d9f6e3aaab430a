/** The builtins that call back into the script. What they have gathered waits on the stack, where it counts as live. */
import type { Task } from "../execution/task.ts";
import { makeList } from "../runtime/collections.ts";
import { callBack } from "../runtime/user-functions.ts";
import { isTruthy, type Value } from "../values/value.ts";
import { type Builtin, type BuiltinCall, exactly } from "./builtin.ts";

/** `collect` finds the callback's result on the stack. */
function* forEachItem(call: BuiltinCall, collect: (item: Value) => void): Task<void> {
  for (const item of call.list(0).items) {
    yield* call.fuel.elements(1);
    yield* callBack(call.runtime, call.name, call.value(1), item);
    collect(item);
  }
}

function* map(call: BuiltinCall): Task<Value> {
  const { stack } = call.runtime;
  const results: Value[] = [];
  yield* forEachItem(call, () => results.push(stack.peek()));
  return yield* makeList(call.runtime, results);
}

function* filter(call: BuiltinCall): Task<Value> {
  const { stack } = call.runtime;
  const kept: Value[] = [];
  yield* forEachItem(call, (item) => {
    if (isTruthy(stack.peek())) kept.push(item);
    stack.drop();
  });
  return yield* makeList(call.runtime, kept);
}

function* each(call: BuiltinCall): Task<Value> {
  yield* forEachItem(call, () => call.runtime.stack.drop());
  return null;
}

export const CALLBACK_BUILTINS: Builtin[] = [
  { name: "map", arity: exactly(2), arityFirst: true, summary: "The callback's result for each element.", run: map },
  { name: "filter", arity: exactly(2), arityFirst: true, summary: "The elements that it accepts.", run: filter },
  { name: "each", arity: exactly(2), arityFirst: true, summary: "Calls the callback for each element.", run: each },
];
