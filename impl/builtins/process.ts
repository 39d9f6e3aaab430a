/** The builtins for stdio, the environment, the clock, arguments and exit (CAP 5-7, 9). */
import { payload } from "../audit/events.ts";
import { authorize } from "../capabilities/authorize.ts";
import type { EnvironmentEntry } from "../capabilities/environment.ts";
import { done } from "../capabilities/host-call.ts";
import { toScript } from "../capabilities/projection.ts";
import { Halt } from "../execution/outcome.ts";
import type { Task } from "../execution/task.ts";
import { errors } from "../language/errors.ts";
import { print } from "../values/format.ts";
import { byteLength } from "../values/text.ts";
import type { Value } from "../values/value.ts";
import { ANY_NUMBER, type Builtin, type BuiltinCall, exactly } from "./builtin.ts";

const NANOS_PER_SECOND = 1_000_000_000n;
const MAX_EXIT_CODE = 255n;

function* printLine({ runtime, fuel, args }: BuiltinCall): Task<Value> {
  const line = yield* print(fuel, args, " ");
  line.add("\n");
  yield* fuel.text(line.bytes);
  yield* toScript(runtime.dispatcher, {
    name: "print",
    capability: "Stdout",
    authority: authorize(runtime.invocation.grants, "Stdout"),
    request: [payload.sized("Body", line.bytes)],
    changesHost: true,
    amounts: { OutputCalls: 1n, OutputBytes: BigInt(line.bytes) },
    *perform(output, call) {
      yield* call.step(output, (context) => output.writeAll(context, Buffer.from(line.join())));
      yield* call.step(output, (context) => output.flush(context));
    },
  });
  return null;
}

function* input({ runtime, allocator }: BuiltinCall): Task<Value> {
  const line = yield* toScript(runtime.dispatcher, {
    name: "input",
    capability: "Stdin",
    authority: authorize(runtime.invocation.grants, "Stdin"),
    request: [],
    changesHost: true,
    amounts: { InputCalls: 1n },
    readsInput: true,
    perform: (stdin, call) => call.read(stdin, (context, maxBytes) => stdin.readLine(context, maxBytes)),
    response: (text) => (text === null ? [] : [payload.sized("Body", byteLength(text))]),
  });
  return line === null ? null : yield* allocator.copyOf(line);
}

function* env(call: BuiltinCall): Task<Value> {
  const { runtime, allocator } = call;
  const key = call.str(0).text;
  const entry = yield* toScript(runtime.dispatcher, {
    name: "env",
    capability: "Environment",
    authority: authorize(runtime.invocation.grants, "Environment"),
    resource: [payload.identifier(key)],
    request: [payload.identifier(key)],
    perform: (snapshot) => done(snapshot.get(key)),
    response: (found: EnvironmentEntry | undefined) =>
      found ? [payload.sized(found.classification === "Secret" ? "Secret" : "Body", byteLength(found.value))] : [],
  });
  return entry ? yield* allocator.copyOf(entry.value) : null;
}

function* now({ runtime }: BuiltinCall): Task<Value> {
  const nanos = yield* toScript(runtime.dispatcher, {
    name: "now",
    capability: "Clock",
    authority: authorize(runtime.invocation.grants, "Clock"),
    request: [],
    perform: (clock, call) => call.step(clock, (context) => clock.nowUtc(context)),
    response: () => [payload.sized("Body", 8)],
  });
  return nanos / NANOS_PER_SECOND - (nanos % NANOS_PER_SECOND < 0n ? 1n : 0n);
}

function* exit(call: BuiltinCall): Task<Value> {
  const { runtime } = call;
  const code = call.args.length === 0 ? 0n : call.int(0);
  if (code < 0n || code > MAX_EXIT_CODE) throw errors.exitRange(code);
  yield* toScript(runtime.dispatcher, {
    name: "exit",
    capability: "ProcessExit",
    authority: authorize(runtime.invocation.grants, "ProcessExit"),
    request: [payload.public(String(code))],
    perform: () => done(undefined),
  });
  throw new Halt({ kind: "Exited", code: Number(code) });
}

function args({ runtime, allocator }: BuiltinCall): Task<Value> {
  const given = runtime.invocation.arguments;
  return allocator.strings(given.length, () => given);
}

export const PROCESS_BUILTINS: Builtin[] = [
  {
    name: "print",
    arity: ANY_NUMBER,
    needs: "Stdout",
    summary: "Writes the values, with spaces between, and a newline.",
    run: printLine,
  },
  {
    name: "input",
    arity: exactly(0),
    arityFirst: true,
    needs: "Stdin",
    summary: "One line without its terminator, or null at the end.",
    run: input,
  },
  { name: "env", arity: exactly(1), needs: "Environment", summary: "A value of the snapshot, or null.", run: env },
  { name: "now", arity: exactly(0), needs: "Clock", summary: "Unix time in whole seconds.", run: now },
  {
    name: "exit",
    arity: { min: 0, max: 1 },
    arityFirst: true,
    needs: "ProcessExit",
    summary: "Ends the execution as Exited with a code from 0 to 255, by default 0.",
    run: exit,
  },
  { name: "args", arity: exactly(0), arityFirst: true, summary: "The request's arguments.", run: args },
];
