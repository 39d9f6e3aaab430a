/** The experimental backend: a stack machine over bytecode. */
import type { Charge } from "../budgets/fuel.ts";
import type { Task } from "../execution/task.ts";
import type { BinaryOperator, CallSite, UnaryOperator, Variable } from "../language/ast.ts";
import { errors, ScriptError } from "../language/errors.ts";
import { type Callee, resolveCallee, USER_VALUE } from "../runtime/callables.ts";
import { finishCall, prepareCall } from "../runtime/calls.ts";
import {
  advance,
  assignIndex,
  type Cursor,
  makeDict,
  makeList,
  openCursor,
  readIndex,
} from "../runtime/collections.ts";
import { applyBinary, applyUnary, isTask } from "../runtime/operators.ts";
import type { Handler, Runtime } from "../runtime/runtime.ts";
import { type FunctionCode, isTruthy, type Value } from "../values/value.ts";
import { CHARGES, type Chunk, type CompiledFunction, Op, type Opcode } from "./bytecode.ts";

const CLOSURE_BYTES = 48;

/** What one run of a chunk keeps beside the runtime's frame. */
interface Activation {
  /** Of calls whose arguments are still being evaluated. */
  callees: Callee[];
  cursors: Cursor[];
  tries: { address: number; handler: Handler; calleeCount: number; cursorCount: number }[];
}

function functionCode({ definition, chunk }: CompiledFunction): FunctionCode {
  return { definition, body: (runtime) => runChunk(runtime, chunk), closureBytes: CLOSURE_BYTES };
}

export function* runChunk(runtime: Runtime, chunk: Chunk): Task<void> {
  const activation: Activation = { callees: [], cursors: [], tries: [] };
  for (let address = 0; ; ) {
    try {
      return yield* runFrom(runtime, chunk, activation, address);
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      const innermost = activation.tries.pop();
      if (!innermost) throw error;
      activation.callees.length = innermost.calleeCount;
      activation.cursors.length = innermost.cursorCount;
      runtime.recover(innermost.handler, error);
      address = innermost.address;
    }
  }
}

function* runFrom(runtime: Runtime, chunk: Chunk, activation: Activation, start: number): Task<void> {
  const { opcodes, operands, lines, constants } = chunk;
  const { callees, cursors, tries } = activation;
  const { fuel, stack } = runtime;
  for (let next = start; ; ) {
    const operand = operands[next] as number;
    runtime.line = lines[next] as number;
    switch (opcodes[next++] as Opcode) {
      case Op.Burn:
        while (!fuel.burn(CHARGES[operand] as Charge)) yield fuel.signal;
        break;
      case Op.Constant:
        stack.push(constants[operand] as Value);
        break;
      case Op.Text:
        stack.push(runtime.allocator.constant(constants[operand] as string));
        break;
      case Op.Load:
        stack.push(runtime.read(constants[operand] as Variable));
        break;
      case Op.Declare:
        runtime.declare(constants[operand] as Variable);
        break;
      case Op.Store:
        runtime.assign(constants[operand] as Variable);
        break;
      case Op.CheckAssignable:
        runtime.assignable(constants[operand] as Variable);
        break;
      case Op.StoreIndex:
        yield* assignIndex(runtime, constants[operand] as Variable);
        break;
      case Op.Pop:
        stack.drop();
        break;
      case Op.Unary:
        stack.replace(1, applyUnary(constants[operand] as UnaryOperator, stack.peek()));
        break;
      case Op.Binary: {
        const step = applyBinary(runtime, constants[operand] as BinaryOperator, stack.peek(1), stack.peek());
        stack.replace(2, isTask(step) ? yield* step : step);
        break;
      }
      case Op.Index: {
        const step = readIndex(runtime, stack.peek(1), stack.peek());
        stack.replace(2, isTask(step) ? yield* step : step);
        break;
      }
      case Op.MakeList:
        stack.replace(operand, yield* makeList(runtime, stack.top(operand)));
        break;
      case Op.MakeDict:
        stack.replace(operand, yield* makeDict(runtime, stack.top(operand)));
        break;
      case Op.MakeText:
        stack.replace(operand, yield* runtime.allocator.printed(stack.top(operand)));
        break;
      case Op.MakeClosure:
        runtime.pushClosure(functionCode(constants[operand] as CompiledFunction));
        break;
      case Op.NamedCallee:
        callees.push(resolveCallee(runtime, constants[operand] as Variable));
        break;
      case Op.ValueCallee:
        callees.push(USER_VALUE);
        break;
      case Op.PrepareCall:
        yield* prepareCall(runtime, callees.at(-1) as Callee, constants[operand] as CallSite);
        break;
      case Op.Call:
        yield* finishCall(runtime, callees.pop() as Callee, constants[operand] as CallSite);
        break;
      case Op.Jump:
        next = operand;
        break;
      case Op.JumpIfFalse:
        if (!isTruthy(stack.peek())) next = operand;
        stack.drop();
        break;
      case Op.And:
        if (isTruthy(stack.peek())) stack.drop();
        else next = operand;
        break;
      case Op.Or:
        if (isTruthy(stack.peek())) next = operand;
        else stack.drop();
        break;
      case Op.NextItem:
        if (!advance(runtime, cursors.at(-1) as Cursor)) next = operand;
        break;
      case Op.EnterTry: {
        const handler = runtime.enterTry();
        tries.push({ address: operand, handler, calleeCount: callees.length, cursorCount: cursors.length });
        break;
      }
      case Op.LeaveTry:
        tries.pop();
        runtime.leaveTry();
        break;
      case Op.OpenCursor:
        cursors.push(yield* openCursor(runtime));
        break;
      case Op.CloseCursor:
        cursors.pop();
        stack.drop();
        break;
      case Op.CloseScope:
        runtime.closeScope(operand);
        break;
      case Op.Import:
        yield* runtime.importModule(operand);
        break;
      case Op.StrayJump:
        throw errors.strayJump(constants[operand] as string);
      case Op.Return:
        return;
    }
  }
}
