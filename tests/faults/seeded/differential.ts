import { fault } from "../fault.ts";
import type { Edit, Fault } from "../patch.ts";

const compiler = (find: string, replace: string): Edit => ["vm/compiler.ts", find, replace];
const machine = (find: string, replace: string): Edit => ["vm/machine.ts", find, replace];

function faults(clause: string, table: Record<string, Edit[]>, surface: Fault["surface"] = "embedding"): Fault[] {
  return Object.entries(table).map(([name, edits]) => ({ ...fault(`vm-${name}`, clause, ...edits), surface }));
}

const LEAVE_FOR_JUMP = "this.#leaveTries(loop.openTries);";
const NAMED_CALLEE = "callees.push(resolveCallee(runtime, constants[operand] as Variable));";
const PREPARE = "this.emitConstant(Op.PrepareCall, site);";
const ARGUMENTS = "for (const argument of args) this.#expression(argument);";
const OPERANDS = "for (const operand of operands) this.#expression(operand);\n    this.#burn(OPERATION, node);";
const CALL = "yield* finishCall(runtime, callees.pop() as Callee, constants[operand] as CallSite);";
const CLOSURE = "runtime.pushClosure(functionCode(constants[operand] as CompiledFunction));";
const BINARY = "const step = applyBinary(";

/** Runs `statement` in place of the call of a builtin or host function for which `condition` holds. */
function instead(condition: string, statement: string): Edit {
  const named =
    "const callee = callees.at(-1); const name = callee.builtin?.name ?? callee.registered?.descriptor.name;";
  return machine(
    CALL,
    `{ ${named} const site = constants[operand]; if (${condition}) { ${statement} } }\n        ${CALL}`,
  );
}

const RETURN = (value: string): string => `callees.pop(); stack.replace(site.argumentCount, ${value}); break;`;

const language = faults("backends-agree-on-language", {
  "break-leaves-its-handler": [compiler(LEAVE_FOR_JUMP, `if (keyword !== "break") ${LEAVE_FOR_JUMP}`)],
  "continue-leaves-one-of-two-handlers": [
    compiler(
      LEAVE_FOR_JUMP,
      'this.#leaveTries(keyword === "continue" ? Math.max(loop.openTries, this.#openTries - 1) : loop.openTries);',
    ),
  ],
  "break-drops-the-outer-handler": [compiler(LEAVE_FOR_JUMP, "this.#leaveTries(0);")],
  "return-leaves-try-before-its-value": [
    compiler(
      "this.#expression(node.value);\n        this.#leaveTries(0);",
      "this.#leaveTries(0);\n        this.#expression(node.value);",
    ),
  ],
  "jump-keeps-the-loops-locals": [compiler("this.#emit(Op.CloseScope, loop.localCount);", "")],
  "catch-keeps-an-inner-cursor": [machine("activation.cursors.length = innermost.cursorCount;", "")],
  "catch-drops-every-cursor-but-one": [
    machine(
      "activation.cursors.length = innermost.cursorCount;",
      "activation.cursors.length = Math.min(innermost.cursorCount, 1);",
    ),
  ],
  "stray-break-is-ignored": [compiler("this.emitConstant(Op.StrayJump, keyword);", "")],
  "index-assignment-checks-its-target-last": [compiler("this.emitConstant(Op.CheckAssignable, node.variable);", "")],
  "checks-arity-after-the-arguments": [
    compiler(`${PREPARE}\n    ${ARGUMENTS}`, `${ARGUMENTS}\n    ${PREPARE}`),
    machine(
      "yield* prepareCall(runtime, callees.at(-1) as Callee, constants[operand] as CallSite);",
      `{ const user = callees.at(-1).origin === "user";
          if (user) stack.push(stack.peek(constants[operand].argumentCount));
          yield* prepareCall(runtime, callees.at(-1), constants[operand]);
          if (user) stack.drop(); }`,
    ),
  ],
  "and-gives-a-bool": [
    machine(
      "if (isTruthy(stack.peek())) stack.drop();\n        else next = operand;",
      "if (isTruthy(stack.peek())) stack.drop();\n        else { stack.replace(1, false); next = operand; }",
    ),
  ],
  "zero-float-is-true-in-a-condition": [
    machine(
      "if (!isTruthy(stack.peek())) next = operand;",
      "if (!isTruthy(stack.peek()) && stack.peek() !== 0) next = operand;",
    ),
  ],
  "at-least-is-not-less": [
    machine(
      BINARY,
      `if (constants[operand] === ">=" && Number.isNaN(stack.peek(1))) { stack.replace(2, true); break; }\n        ${BINARY}`,
    ),
  ],
  "lambda-without-captures-is-shared": [
    machine(
      CLOSURE,
      `{ const compiled = constants[operand];
          if (compiled.made) stack.push(compiled.made);
          else { ${CLOSURE} if (compiled.definition.captures.length === 0) compiled.made = stack.peek(); } }`,
    ),
  ],
  "callback-gets-no-frame-of-depth": [
    instead('name === "each" && runtime.callDepth === 127', "throw errors.callDepth(128);"),
  ],
  "error-of-a-loop-has-the-line-of-its-end": [
    compiler("this.#line = node.subject.line;", "this.#line = node.body.at(-1)?.line ?? node.line;"),
  ],
  "jump-target-has-ten-bits": [
    compiler(
      "this.#chunk.operands[jump] = this.#here;",
      "this.#chunk.operands[jump] = this.#here - jump > 1023 ? jump + 1 : this.#here;",
    ),
  ],
});

const onCommand = faults(
  "backends-agree-on-language",
  {
    "command-allows-one-frame-fewer": [
      machine(
        "case Op.PrepareCall:",
        'case Op.PrepareCall:\n        if (callees.at(-1).origin === "user" && runtime.callDepth >= 127) throw errors.callDepth(128);',
      ),
    ],
    "command-reports-no-trace": [
      machine(
        "if (!innermost) throw error;",
        "if (!innermost) {\n        if (chunk.top) runtime.unwind();\n        throw error;\n      }",
      ),
      [
        "vm/backend.ts",
        "const chunk = compileProgram(program);",
        "const chunk = Object.assign(compileProgram(program), { top: true });",
      ],
    ],
  },
  "cli",
);

const state = faults("backends-agree-on-state", {
  "assignment-is-not-rolled-back": [
    machine(
      "runtime.assign(constants[operand] as Variable);",
      '{ const cell = runtime.assignable(constants[operand]);\n          if (typeof stack.peek() === "bigint" && typeof cell.value === "bigint") { cell.value = stack.peek(); stack.drop(); }\n          else runtime.assign(constants[operand]); }',
    ),
  ],
});

const effects = faults("backends-agree-on-effects", {
  "drops-a-discarded-clock-reading": [
    compiler(
      'case "expression":\n',
      'case "expression":\n        if (node.value.kind === "call" && node.value.callee.variable?.name === "now") break;\n',
    ),
  ],
  "caches-a-files-size": [
    machine(
      CALL,
      `{ const path = callees.at(-1).builtin?.name === "file_size" && constants[operand].argumentCount === 1 && stack.peek()?.text;
          runtime.sizes ??= new Map();
          if (runtime.sizes.has(path)) { callees.pop(); stack.replace(1, runtime.sizes.get(path)); break; }
          ${CALL}
          if (path) runtime.sizes.set(path, stack.peek()); }`,
    ),
  ],
});

const everyCase = faults("backends-agree-on-every-case", {
  "answers-absence-with-a-host-error": [
    machine(
      CALL,
      `{ const reads = callees.at(-1).builtin?.name === "read_file";\n        ${CALL}\n        if (reads && stack.peek() === null) throw new ScriptError("host", "host function の実行に失敗しました: read_file (not_found)"); }`,
    ),
  ],
});

const fuel = faults("backends-agree-on-fuel", {
  "folds-a-negative-constant-for-free": [
    compiler(
      'case "unary":\n',
      'case "unary":\n        if (node.operator === "-" && typeof node.operand.value === "bigint") { this.emitConstant(Op.Constant, -node.operand.value); break; }\n',
    ),
  ],
  "charges-an-operation-before-its-operands": [
    compiler(
      OPERANDS,
      "this.#burn(OPERATION, node);\n    for (const operand of operands) this.#expression(operand);\n    this.#line = node.line;",
    ),
  ],
  "continue-is-free": [
    compiler("this.#burn(STATEMENT, node);", 'if (node.keyword !== "continue") this.#burn(STATEMENT, node);'),
  ],
});

const slices = faults("backends-agree-on-slices", {
  "yields-at-each-try": [machine("case Op.EnterTry: {", 'case Op.EnterTry: {\n        yield "slice";')],
});

const audit = faults("backends-agree-on-audit", {
  "charges-a-loop-as-a-statement": [
    ["vm/bytecode.ts", "OPERATION, ITERATION];", 'OPERATION, ITERATION, { ...ITERATION, reason: "Statement" }];'],
    compiler("this.#burn(ITERATION, node);", "this.#burn(CHARGES[4], node);"),
  ],
});

const callables = [
  ...faults("backends-resolve-callables-alike", {
    "lacks-a-builtin": [
      machine(
        NAMED_CALLEE,
        `if (constants[operand].name === "ends_with" && !runtime.cell(constants[operand])) throw errors.undefinedName("ends_with");\n        ${NAMED_CALLEE}`,
      ),
    ],
    "binds-a-builtin-before-a-parameter": [
      machine(
        NAMED_CALLEE,
        'callees.push((constants[operand].name === "now" && runtime.invocation.catalog.resolve("now")) || resolveCallee(runtime, constants[operand]));',
      ),
    ],
    "binds-a-host-function-before-a-global": [
      machine(
        NAMED_CALLEE,
        '{ const named = constants[operand].place !== "local" && constants[operand].place !== "capture" && runtime.invocation.catalog.resolve(constants[operand].name);\n          callees.push(named?.origin === "host" ? named : resolveCallee(runtime, constants[operand])); }',
      ),
    ],
    "has-a-builtin-of-its-own": [
      machine(
        NAMED_CALLEE,
        'callees.push(resolveCallee(runtime, constants[operand].name === "remove_tree" ? { ...constants[operand], name: "remove_dir" } : constants[operand]));',
      ),
    ],
    "has-its-own-abs": [
      instead(
        'name === "abs" && typeof stack.peek() === "number"',
        RETURN("BigInt(Math.trunc(Math.abs(stack.peek())))"),
      ),
    ],
  }),
  ...faults(
    "backends-resolve-callables-alike",
    { "command-accepts-a-spare-argument": [instead('name === "trim" && site.argumentCount === 2', RETURN("null"))] },
    "cli",
  ),
];

export default [
  ...language,
  ...onCommand,
  ...state,
  ...effects,
  ...everyCase,
  ...fuel,
  ...slices,
  ...audit,
  ...callables,
];
