import { type Charge, EXPRESSION, ITERATION, OPERATION, STATEMENT } from "../budgets/fuel.ts";
import type { FunctionDefinition } from "../language/ast.ts";

/** An instruction is an opcode and one operand. Unless it says otherwise, the operand indexes the constants. */
export const Op = {
  /** Operand: an index into CHARGES. */
  Burn: 0,
  Constant: 1,
  Text: 2,
  Load: 3,
  Declare: 4,
  Store: 5,
  CheckAssignable: 6,
  StoreIndex: 7,
  Pop: 8,
  Unary: 9,
  Binary: 10,
  Index: 11,
  /** Operand of these three: how many values to take. */
  MakeList: 12,
  MakeDict: 13,
  MakeText: 14,
  MakeClosure: 15,
  NamedCallee: 16,
  ValueCallee: 17,
  PrepareCall: 18,
  Call: 19,
  /** Operand of these six: an address. */
  Jump: 20,
  JumpIfFalse: 21,
  And: 22,
  Or: 23,
  NextItem: 24,
  EnterTry: 25,
  LeaveTry: 26,
  OpenCursor: 27,
  CloseCursor: 28,
  /** Operand: how many locals stay. */
  CloseScope: 29,
  /** Operand: the number of the import. */
  Import: 30,
  StrayJump: 31,
  Return: 32,
} as const;

export type Opcode = (typeof Op)[keyof typeof Op];

export const CHARGES: readonly Charge[] = [STATEMENT, EXPRESSION, OPERATION, ITERATION];

export interface Chunk {
  readonly opcodes: Opcode[];
  readonly operands: number[];
  readonly lines: number[];
  /** Each has the type that its instruction expects. */
  readonly constants: unknown[];
  /** Its functions' chunks included. */
  heapBytes: number;
}

export interface CompiledFunction {
  definition: FunctionDefinition;
  chunk: Chunk;
}
