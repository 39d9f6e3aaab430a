/** Compiles a syntax tree to bytecode that burns fuel at the same points as the tree-walker. */
import { type Charge, EXPRESSION, ITERATION, OPERATION, STATEMENT } from "../budgets/fuel.ts";
import type {
  Expression,
  ExpressionOf,
  FunctionDefinition,
  Node,
  Program,
  Statement,
  StatementOf,
  Variable,
} from "../language/ast.ts";
import { CHARGES, type Chunk, type CompiledFunction, Op, type Opcode } from "./bytecode.ts";

const CHUNK_BYTES = 64;
const OPCODE_BYTES = 16;
const CONSTANT_BYTES = 32;

interface Loop {
  start: number;
  localCount: number;
  openTries: number;
  breaks: number[];
}

export function compileProgram({ statements }: Program): Chunk {
  const compiler = new Compiler(0);
  compiler.block(statements);
  return compiler.finish();
}

function compileFunction(definition: FunctionDefinition): CompiledFunction {
  const compiler = new Compiler(definition.parameters.length + (definition.name === null ? 0 : 1));
  compiler.block(definition.body);
  compiler.emitConstant(Op.Constant, null);
  return { definition, chunk: compiler.finish() };
}

class Compiler {
  readonly #chunk: Chunk = { opcodes: [], operands: [], lines: [], constants: [], heapBytes: CHUNK_BYTES };
  readonly #loops: Loop[] = [];
  #localCount: number;
  #openTries = 0;
  #line = 1;

  constructor(localCount: number) {
    this.#localCount = localCount;
  }

  finish(): Chunk {
    this.#emit(Op.Return);
    return this.#chunk;
  }

  /** `first` takes the top of the stack as the block's first local. */
  block(statements: Statement[], first?: Variable): void {
    const outside = this.#localCount;
    if (first) this.#declare(first);
    for (const statement of statements) this.#statement(statement);
    if (this.#localCount > outside) this.#emit(Op.CloseScope, outside);
    this.#localCount = outside;
  }

  emitConstant(opcode: Opcode, constant: unknown): void {
    this.#chunk.heapBytes += CONSTANT_BYTES;
    this.#emit(opcode, this.#chunk.constants.push(constant) - 1);
  }

  #statement(node: Statement): void {
    this.#burn(STATEMENT, node);
    switch (node.kind) {
      case "expression":
        this.#expression(node.value);
        this.#emit(Op.Pop);
        break;
      case "let":
        this.#expression(node.value);
        this.#declare(node.variable);
        break;
      case "function":
        this.#closure(node.definition);
        this.#declare(node.variable);
        break;
      case "assign":
        this.#operands(node, node.value);
        this.emitConstant(Op.Store, node.variable);
        break;
      case "assignIndex":
        this.emitConstant(Op.CheckAssignable, node.variable);
        this.#operands(node, node.index, node.value);
        this.emitConstant(Op.StoreIndex, node.variable);
        break;
      case "if":
        this.#if(node);
        break;
      case "while":
        this.#while(node);
        break;
      case "for":
        this.#for(node);
        break;
      case "jump":
        this.#breakOrContinue(node);
        break;
      case "return":
        this.#expression(node.value);
        this.#leaveTries(0);
        this.#emit(Op.Return);
        break;
      case "try":
        this.#try(node);
        break;
      case "import":
        this.#emit(Op.Import, node.index);
        break;
    }
  }

  #if({ branches, otherwise }: StatementOf<"if">): void {
    const exits: number[] = [];
    for (const { condition, body } of branches) {
      this.#expression(condition);
      const skip = this.#emit(Op.JumpIfFalse);
      this.block(body);
      exits.push(this.#emit(Op.Jump));
      this.#land([skip]);
    }
    this.block(otherwise);
    this.#land(exits);
  }

  #while(node: StatementOf<"while">): void {
    const start = this.#here;
    this.#expression(node.condition);
    this.#loop(node, start, this.#emit(Op.JumpIfFalse));
  }

  #for(node: StatementOf<"for">): void {
    this.#expression(node.subject);
    this.#line = node.subject.line;
    this.#emit(Op.OpenCursor);
    const start = this.#emit(Op.NextItem);
    this.#loop(node, start, start, node.variable);
    this.#emit(Op.CloseCursor);
  }

  #loop(node: StatementOf<"while" | "for">, start: number, exit: number, variable?: Variable): void {
    const loop = { start, localCount: this.#localCount, openTries: this.#openTries, breaks: [exit] };
    this.#burn(ITERATION, node);
    this.#loops.push(loop);
    this.block(node.body, variable);
    this.#loops.pop();
    this.#emit(Op.Jump, start);
    this.#land(loop.breaks);
  }

  #breakOrContinue({ keyword }: StatementOf<"jump">): void {
    const loop = this.#loops.at(-1);
    if (!loop) {
      this.emitConstant(Op.StrayJump, keyword);
      return;
    }
    this.#leaveTries(loop.openTries);
    this.#emit(Op.CloseScope, loop.localCount);
    if (keyword === "break") loop.breaks.push(this.#emit(Op.Jump));
    else this.#emit(Op.Jump, loop.start);
  }

  #try({ body, variable, handler }: StatementOf<"try">): void {
    const enter = this.#emit(Op.EnterTry);
    this.#openTries++;
    this.block(body);
    this.#openTries--;
    this.#emit(Op.LeaveTry);
    const exit = this.#emit(Op.Jump);
    this.#land([enter]);
    this.block(handler, variable);
    this.#land([exit]);
  }

  #leaveTries(staying: number): void {
    for (let open = this.#openTries; open > staying; open--) this.#emit(Op.LeaveTry);
  }

  #expression(node: Expression): void {
    this.#burn(EXPRESSION, node);
    switch (node.kind) {
      case "constant":
        this.emitConstant(Op.Constant, node.value);
        break;
      case "text":
        this.emitConstant(Op.Text, node.text);
        break;
      case "variable":
        this.emitConstant(Op.Load, node.variable);
        break;
      case "lambda":
        this.#closure(node.definition);
        break;
      case "template":
        this.#gather(Op.MakeText, node, node.parts);
        break;
      case "list":
        this.#gather(Op.MakeList, node, node.items);
        break;
      case "dict":
        this.#gather(Op.MakeDict, node, node.keysAndValues);
        break;
      case "unary":
        this.#operands(node, node.operand);
        this.emitConstant(Op.Unary, node.operator);
        break;
      case "binary":
        this.#operands(node, node.left, node.right);
        this.emitConstant(Op.Binary, node.operator);
        break;
      case "index":
        this.#operands(node, node.subject, node.index);
        this.#emit(Op.Index);
        break;
      case "logical": {
        this.#operands(node, node.left);
        const decided = this.#emit(node.operator === "and" ? Op.And : Op.Or);
        this.#expression(node.right);
        this.#land([decided]);
        break;
      }
      case "call":
        this.#call(node);
        break;
    }
  }

  #call({ callee, args, site }: ExpressionOf<"call">): void {
    if (callee.kind === "variable") this.emitConstant(Op.NamedCallee, callee.variable);
    else {
      this.#expression(callee);
      this.#emit(Op.ValueCallee);
    }
    this.emitConstant(Op.PrepareCall, site);
    for (const argument of args) this.#expression(argument);
    this.emitConstant(Op.Call, site);
  }

  /** The operands of `node`, then the charge for its operation. */
  #operands(node: Node, ...operands: Expression[]): void {
    for (const operand of operands) this.#expression(operand);
    this.#burn(OPERATION, node);
  }

  #gather(opcode: Opcode, node: Node, parts: Expression[]): void {
    for (const part of parts) this.#expression(part);
    this.#line = node.line;
    this.#emit(opcode, parts.length);
  }

  #closure(definition: FunctionDefinition): void {
    const compiled = compileFunction(definition);
    this.#chunk.heapBytes += compiled.chunk.heapBytes;
    this.emitConstant(Op.MakeClosure, compiled);
  }

  #declare(variable: Variable): void {
    if (variable.place === "local") this.#localCount++;
    this.emitConstant(Op.Declare, variable);
  }

  #burn(charge: Charge, { line }: Node): void {
    this.#line = line;
    this.#emit(Op.Burn, CHARGES.indexOf(charge));
  }

  get #here(): number {
    return this.#chunk.opcodes.length;
  }

  /** Returns the instruction's address. */
  #emit(opcode: Opcode, operand = 0): number {
    this.#chunk.heapBytes += OPCODE_BYTES;
    this.#chunk.operands.push(operand);
    this.#chunk.lines.push(this.#line);
    return this.#chunk.opcodes.push(opcode) - 1;
  }

  /** Points earlier jumps at the next instruction. */
  #land(jumps: number[]): void {
    for (const jump of jumps) this.#chunk.operands[jump] = this.#here;
  }
}
