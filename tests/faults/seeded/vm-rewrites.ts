/** Shortcuts in a compiler, each right for the usual program. */
import { before, fault } from "../fault.ts";
import { machine } from "./budgets/parts.ts";

const AGREE = "backends-agree-on-language";

export default [
  fault(
    "vm-lone-hole-is-not-formatted",
    AGREE,
    machine(
      "stack.replace(operand, yield* runtime.allocator.printed(stack.top(operand)));",
      "{ const text = yield* runtime.allocator.printed(stack.top(operand)); if (operand !== 1) stack.replace(operand, text); }",
    ),
  ),
  fault(
    "vm-adding-zero-checks-no-type",
    AGREE,
    before(
      "vm/compiler.ts",
      "        this.emitConstant(Op.Binary, node.operator);",
      'if (node.operator === "+" && node.right.value === 0n) { this.#emit(Op.Pop); break; }',
    ),
  ),
  fault(
    "vm-double-negation-cancels",
    AGREE,
    before(
      "vm/compiler.ts",
      "        this.#operands(node, node.operand);",
      `if (node.operand.kind === "unary" && node.operand.operator === node.operator) {
        this.#burn(EXPRESSION, node);
        this.#operands(node, node.operand.operand);
        this.#burn(OPERATION, node);
        break;
      }`,
    ),
  ),
];
