/** Mistakes in what both backends share, which no comparison of the two can show. */
import { before, fault } from "../fault.ts";
import { collectionBuiltins, runtime, textBuiltins } from "./budgets/parts.ts";

const CONVERSIONS = "builtins/conversions.ts";
const RULES = "backends-follow-the-language";

export default [
  fault("round-takes-halves-up", RULES, [
    CONVERSIONS,
    "Math.sign(value) * Math.round(Math.abs(value))",
    "Math.round(value)",
  ]),
  fault("to_int-goes-through-a-float", RULES, [
    CONVERSIONS,
    "  return BigInt(value.text);",
    "  return BigInt(Number(value.text));",
  ]),
  fault(
    "slice-counts-from-the-end",
    RULES,
    collectionBuiltins("Math.max(Number(call.int(1)), 0)", "Number(call.int(1))"),
  ),
  fault(
    "replace-expands-dollar-patterns",
    RULES,
    textBuiltins("piecesOf(subject.text, old.text).join(fresh.text)", "subject.text.replaceAll(old.text, fresh.text)"),
  ),
  fault("dict-keys-are-in-utf-16-order", RULES, ["values/value.ts", ".sort(compareText)", ".sort()"]),
  fault("sorted-keys-outlive-a-new-key", RULES, ["values/value.ts", "      this.#sortedKeys = undefined;\n", ""]),
  fault(
    "path_join-drops-what-is-no-string",
    RULES,
    textBuiltins("call.args.map((_, index) => call.str(index).text)", "call.args.flatMap((part) => part?.text ?? [])"),
  ),
  fault("infinite-float-saturates", RULES, [
    CONVERSIONS,
    'throw errors.conversion(name, "Int", "非有限値");',
    "return whole > 0 ? 2n ** 63n - 1n : -(2n ** 63n);",
  ]),
  fault("product-of-ints-wraps", RULES, [
    "runtime/operators.ts",
    "checkedInt(left * right, operator)",
    "BigInt.asIntN(64, left * right)",
  ]),
  fault("missing-key-equals-a-null", RULES, [
    "values/equality.ts",
    "      if (!left.keys().every((key) => right.has(key))) return false;\n",
    "",
  ]),
  fault(
    "index-is-cut-to-32-bits",
    RULES,
    before("runtime/collections.ts", "  if (index < -length", "index = BigInt.asIntN(32, index);"),
  ),
  fault("map-runs-its-arguments-before-its-arity", RULES, [
    "builtins/callbacks.ts",
    '"map", arity: exactly(2), arityFirst: true,',
    '"map", arity: exactly(2),',
  ]),
  fault(
    "trace-runs-outermost-first",
    RULES,
    runtime("[...this.#callers, this.#frame].reverse()", "[...this.#callers, this.#frame]"),
  ),
  fault("line-stays-in-the-last-callback", RULES, runtime("    this.line = this.#frame.callLine;\n", "")),
  fault("operand-types-are-named-backwards", RULES, [
    "runtime/operators.ts",
    "errors.arithmetic(operator, typeName(left), typeName(right))",
    "errors.arithmetic(operator, typeName(right), typeName(left))",
  ]),
  fault(
    "redeclared-global-keeps-its-cell",
    RULES,
    runtime(
      '    if (place === "global") this.transaction.declareGlobal',
      `const old = place === "global" && this.transaction.global(name);
      if (old) this.transaction.write(old, this.stack.peek());
      else if (place === "global") this.transaction.declareGlobal`,
    ),
  ),
  fault("errors-on-other-lines-are-equal", RULES, ["values/equality.ts", " && left.line === right.line", ""]),
  fault(
    "function-inherits-the-loop-around-it",
    RULES,
    before("language/parser.ts", "    this.#scope = scope;", "scope.loopDepth = enclosing.loopDepth;"),
  ),
  fault("first-of-two-shadows-stays-visible", RULES, ["language/scope.ts", "as number).reverse()", "as number)"]),
];
