/** Each changes one rule of the language. `npm run faults -- --language` checks that only its prerequisite fails. */
import { before, fault } from "../fault.ts";

const OPERATORS = "runtime/operators.ts";
const RUNTIME = "runtime/runtime.ts";
const COLLECTIONS = "runtime/collections.ts";
const COMPARES = "      if (left instanceof HeapObject) return compareDeeply";
const REFUSES = "throw errors.arithmetic(operator, typeName(left), typeName(right));";

export default [
  fault(
    "collections-cannot-be-compared",
    "language-collection-equality",
    before(
      OPERATORS,
      COMPARES,
      `if (typeName(left) === typeName(right) && /List|Dict/.test(typeName(left))) ${REFUSES}`,
    ),
  ),
  fault(
    "other-types-cannot-be-compared",
    "language-mixed-equality",
    before(OPERATORS, COMPARES, `if (typeName(left) !== typeName(right)) ${REFUSES}`),
  ),
  fault("top-level-blocks-declare-globals", "language-block-scope", [
    "language/scope.ts",
    "    if (this.atTopLevel) return { name",
    "    if (!this.enclosing) return { name",
  ]),
  fault("closures-copy-their-variables", "language-shared-variables", [
    RUNTIME,
    "new Closure(code, captures)",
    "new Closure(code, captures.map((cell) => cell && this.transaction.newCell(cell.value)))",
  ]),
  fault("functions-miss-later-globals", "language-later-globals", [
    RUNTIME,
    "return captured ?? this.transaction.global(name);",
    'return place === "capture" ? captured : this.transaction.global(name);',
  ]),
  fault(
    "collections-are-shared",
    "language-collections-are-values",
    [COLLECTIONS, "collection.references === 1", "!runtime.transaction.keeps(collection)"],
    before(
      "execution/transaction.ts",
      "  write(cell: Cell",
      "keeps(value) { return [...this.#oldValues.values()].includes(value); }",
    ),
  ),
  fault("collections-print-single-quotes", "language-printed-collections", [
    "values/format.ts",
    `if (part instanceof Str) parts.push('"', part, '"');`,
    `if (part instanceof Str) parts.push("'", part, "'");`,
  ]),
  fault("text-is-indexed-by-bytes", "language-code-points", [
    COLLECTIONS,
    "return [...subject.text];",
    'return [...Buffer.from(subject.text).toString("latin1")];',
  ]),
  fault("caught-errors-have-no-fields", "language-error-values", [
    COLLECTIONS,
    "if (subject instanceof ErrorValue) return readField",
    "if (false) return readField",
  ]),
  fault("ordinary-errors-have-other-kinds", "language-error-kinds", [
    "language/errors.ts",
    'template("zero_division"',
    'template("type"',
  ]),
  fault("modules-run-before-the-root", "language-module-scope", [
    RUNTIME,
    "    yield unit.source.code(this);",
    "    for (const index of unit.imports.keys()) yield* this.importModule(index);\n    yield unit.source.code(this);",
  ]),
];
