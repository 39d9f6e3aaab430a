/** The normative backend: it walks the syntax tree. Each expression leaves its value on the runtime's stack. */
import { EXPRESSION, ITERATION, OPERATION, STATEMENT } from "../budgets/fuel.ts";
import type { Task } from "../execution/task.ts";
import type {
  Expression,
  ExpressionOf,
  FunctionDefinition,
  Program,
  Statement,
  StatementOf,
  Variable,
} from "../language/ast.ts";
import { errors, ScriptError } from "../language/errors.ts";
import { resolveCallee, USER_VALUE } from "../runtime/callables.ts";
import { finishCall, prepareCall } from "../runtime/calls.ts";
import { advance, assignIndex, makeDict, makeList, openCursor, readIndex } from "../runtime/collections.ts";
import { applyBinary, applyUnary, isTask } from "../runtime/operators.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type FunctionCode, isTruthy } from "../values/value.ts";

const CLOSURE_BYTES = 64;

/** How a statement ended. After `return`, the value is on the stack. */
type Flow = "next" | "break" | "continue" | "return";

export function* runProgram(runtime: Runtime, { statements }: Program): Task<void> {
  yield* executeBlock(runtime, statements);
}

function functionCode(definition: FunctionDefinition): FunctionCode {
  return { definition, body: (runtime) => runBody(runtime, definition), closureBytes: CLOSURE_BYTES };
}

function* runBody(runtime: Runtime, { body }: FunctionDefinition): Task<void> {
  if ((yield* executeBlock(runtime, body)) !== "return") runtime.stack.push(null);
}

/** `first` takes the top of the stack as the block's first local. */
function* executeBlock(runtime: Runtime, statements: Statement[], first?: Variable): Task<Flow> {
  const { fuel, localCount } = runtime;
  let flow: Flow = "next";
  if (first) runtime.declare(first);
  for (let index = 0; index < statements.length && flow === "next"; index++) {
    while (!fuel.burn(STATEMENT)) yield fuel.signal;
    flow = yield* execute(runtime, statements[index] as Statement);
  }
  runtime.closeScope(localCount);
  return flow;
}

function* execute(runtime: Runtime, node: Statement): Task<Flow> {
  const { fuel, stack } = runtime;
  switch (node.kind) {
    case "expression":
      yield* evaluate(runtime, node.value);
      stack.drop();
      return "next";
    case "let":
      yield* evaluate(runtime, node.value);
      runtime.declare(node.variable);
      return "next";
    case "function":
      runtime.pushClosure(functionCode(node.definition));
      runtime.declare(node.variable);
      return "next";
    case "assign":
      yield* evaluate(runtime, node.value);
      while (!fuel.burn(OPERATION)) yield fuel.signal;
      runtime.line = node.line;
      runtime.assign(node.variable);
      return "next";
    case "assignIndex":
      runtime.line = node.line;
      runtime.assignable(node.variable);
      yield* operate(runtime, node, node.index, node.value);
      yield* assignIndex(runtime, node.variable);
      return "next";
    case "if":
      for (const { condition, body } of node.branches) {
        yield* evaluate(runtime, condition);
        if (takeCondition(runtime)) return yield* executeBlock(runtime, body);
      }
      return yield* executeBlock(runtime, node.otherwise);
    case "while":
      return yield* executeWhile(runtime, node);
    case "for":
      return yield* executeFor(runtime, node);
    case "jump":
      runtime.line = node.line;
      if (!node.inLoop) throw errors.strayJump(node.keyword);
      return node.keyword;
    case "return":
      yield* evaluate(runtime, node.value);
      return "return";
    case "try":
      return yield* executeTry(runtime, node);
    case "import":
      yield* runtime.importModule(node.index);
      return "next";
  }
}

function takeCondition({ stack }: Runtime): boolean {
  const holds = isTruthy(stack.peek());
  stack.drop();
  return holds;
}

function* executeWhile(runtime: Runtime, { condition, body }: StatementOf<"while">): Task<Flow> {
  const { fuel } = runtime;
  for (;;) {
    yield* evaluate(runtime, condition);
    if (!takeCondition(runtime)) return "next";
    while (!fuel.burn(ITERATION)) yield fuel.signal;
    const flow = yield* executeBlock(runtime, body);
    if (flow === "break") return "next";
    if (flow === "return") return flow;
  }
}

function* executeFor(runtime: Runtime, { variable, subject, body }: StatementOf<"for">): Task<Flow> {
  const { fuel } = runtime;
  yield* evaluate(runtime, subject);
  runtime.line = subject.line;
  const cursor = yield* openCursor(runtime);
  while (advance(runtime, cursor)) {
    while (!fuel.burn(ITERATION)) yield fuel.signal;
    const flow = yield* executeBlock(runtime, body, variable);
    if (flow === "break") break;
    if (flow === "return") return flow;
  }
  runtime.stack.drop();
  return "next";
}

function* executeTry(runtime: Runtime, { body, variable, handler }: StatementOf<"try">): Task<Flow> {
  const start = runtime.enterTry();
  try {
    const flow = yield* executeBlock(runtime, body);
    runtime.leaveTry();
    return flow;
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    runtime.recover(start, error);
  }
  return yield* executeBlock(runtime, handler, variable);
}

/** Evaluates the operands of `node`, then pays for its operation. */
function* operate(runtime: Runtime, node: Expression | Statement, first: Expression, second?: Expression): Task<void> {
  yield* evaluate(runtime, first);
  if (second) yield* evaluate(runtime, second);
  while (!runtime.fuel.burn(OPERATION)) yield runtime.fuel.signal;
  runtime.line = node.line;
}

function* evaluate(runtime: Runtime, node: Expression): Task<void> {
  const { fuel, stack } = runtime;
  while (!fuel.burn(EXPRESSION)) yield fuel.signal;
  switch (node.kind) {
    case "constant":
      return stack.push(node.value);
    case "text":
      return stack.push(runtime.allocator.constant(node.text));
    case "variable":
      runtime.line = node.line;
      return stack.push(runtime.read(node.variable));
    case "lambda":
      return runtime.pushClosure(functionCode(node.definition));
    case "template":
      yield* evaluateAll(runtime, node.parts);
      return stack.replace(node.parts.length, yield* runtime.allocator.printed(stack.top(node.parts.length)));
    case "list":
      yield* evaluateAll(runtime, node.items);
      return stack.replace(node.items.length, yield* makeList(runtime, stack.top(node.items.length)));
    case "dict": {
      const { length } = node.keysAndValues;
      yield* evaluateAll(runtime, node.keysAndValues);
      runtime.line = node.line;
      return stack.replace(length, yield* makeDict(runtime, stack.top(length)));
    }
    case "unary":
      yield* operate(runtime, node, node.operand);
      return stack.replace(1, applyUnary(node.operator, stack.peek()));
    case "binary": {
      yield* operate(runtime, node, node.left, node.right);
      const step = applyBinary(runtime, node.operator, stack.peek(1), stack.peek());
      return stack.replace(2, isTask(step) ? yield* step : step);
    }
    case "index": {
      yield* operate(runtime, node, node.subject, node.index);
      const step = readIndex(runtime, stack.peek(1), stack.peek());
      return stack.replace(2, isTask(step) ? yield* step : step);
    }
    case "logical":
      yield* operate(runtime, node, node.left);
      if (isTruthy(stack.peek()) === (node.operator === "or")) return;
      stack.drop();
      return yield* evaluate(runtime, node.right);
    case "call":
      return yield* evaluateCall(runtime, node);
  }
}

function* evaluateAll(runtime: Runtime, nodes: Expression[]): Task<void> {
  for (const node of nodes) yield* evaluate(runtime, node);
}

function* evaluateCall(runtime: Runtime, { callee, args, site }: ExpressionOf<"call">): Task<void> {
  runtime.line = site.line;
  if (callee.kind !== "variable") yield* evaluate(runtime, callee);
  const resolved = callee.kind === "variable" ? resolveCallee(runtime, callee.variable) : USER_VALUE;
  yield* prepareCall(runtime, resolved, site);
  for (const argument of args) yield* evaluate(runtime, argument);
  yield* finishCall(runtime, resolved, site);
}
