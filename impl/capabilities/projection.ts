/** What a script sees of a denial or a failure (CAP 4, 8.5). */
import type { Task } from "../execution/task.ts";
import { errors } from "../language/errors.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { HostCall } from "./host-call.ts";

/** `absent` is the result for something that is not found, where the builtin has one. */
export function* toScript<Authority, Result, Absent = never>(
  dispatcher: Dispatcher,
  call: HostCall<Authority, Result>,
  absent?: Absent,
): Task<Result | Absent> {
  const { name, capability } = call;
  const result = yield* dispatcher.dispatch(call);
  if (result.status === "ok") return result.value;
  if (result.status === "denied") throw capability === "Filesystem" ? errors.sandbox(name) : errors.capability(name);
  if (result.error.failure.kind === "NotFound" && absent !== undefined) return absent;
  if (capability === "Stdout") throw errors.output();
  throw errors.host(name, result.error.toHostError().code);
}
