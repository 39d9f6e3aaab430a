import type { Patch } from "../patch.ts";
import {
  allocator,
  calls,
  compiler,
  dispatcher,
  execution,
  fileBuiltins,
  fuel,
  hostFunctions,
  hostValues,
  openCall,
  processBuiltins,
  readModule,
  scheduler,
  tree,
} from "../seeded/budgets/parts.ts";

export default [
  {
    // A host builtin pays no invocation, a cost replaces the fixed charge, and linking is paid for at link alone.
    name: "lower-fuel-totals",
    topic: "fuel",
    edits: [
      calls("while (!fuel.burn(INVOCATION))", "while (!builtin.needs && !fuel.burn(INVOCATION))"),
      dispatcher(
        "HOST_CALL.amount + (granted ? (call.fuel ?? 0n) : 0n)",
        "granted && call.fuel > HOST_CALL.amount ? call.fuel : HOST_CALL.amount",
      ),
      execution(
        '    if ("root" in program) yield* chargeLinked(meters, program);\n',
        "    meters.ledger.admitHeap(0);\n",
      ),
      hostValues("sum(value.keys(), valueUnits)", "totalBytes([...value.keys()])"),
    ],
  },
  {
    // A callee is an expression, a host function pays an invocation and for its result, and bulk work is counted twice.
    name: "higher-fuel-totals",
    topic: "fuel",
    edits: [
      tree(
        "  runtime.line = site.line;\n",
        '  if (callee.kind === "variable") while (!runtime.fuel.burn(EXPRESSION)) yield runtime.fuel.signal;\n  runtime.line = site.line;\n',
      ),
      compiler(
        '  #call({ callee, args, site }: ExpressionOf<"call">): void {',
        '  #call({ callee, args, site }: ExpressionOf<"call">): void {\n    if (callee.kind === "variable") this.#burn(EXPRESSION, callee);',
      ),
      hostFunctions(
        "  checkArity(registered",
        '  while (!runtime.fuel.burn({ amount: 5n, reason: "Function" })) yield runtime.fuel.signal;\n  checkArity(registered',
      ),
      hostFunctions(
        "  const value = yield*",
        '  runtime.ledger.spend({ Fuel: registered.descriptor.cost.perValueUnitFuel * BigInt(valueUnits(result)) }, "HostCall");\n  const value = yield*',
      ),
      fuel("this.#bulk(BigInt(count),", "this.#bulk(BigInt(2 * count),"),
    ],
  },
  {
    name: "other-chunk-sizes",
    edits: [
      readModule("smallest(MAX_CHUNK_BYTES, room - BigInt(total) + 1n)", "4096n"),
      fuel("BULK_CHUNK = 256n", "BULK_CHUNK = 16n"),
      fuel("FUEL_PER_DEADLINE_CHECK = 256n", "FUEL_PER_DEADLINE_CHECK = 0n"),
    ],
  },
  {
    // Each payload has an envelope, a path is no part of a request, and a stop from an adapter is passed on as it is.
    name: "other-payload-sizes",
    edits: [
      hostValues(
        'if (typeof value === "string") return byteLength(value);',
        'if (typeof value === "string") return 9 + byteLength(value);',
      ),
      fileBuiltins(
        "operation.body ? [...resource, operation.body] : resource",
        "operation.body ? [operation.body] : []",
      ),
      fileBuiltins(
        '({ length }) => [payload.sized("Body", length)]',
        '({ length }) => [payload.sized("Body", length + 8)]',
      ),
      openCall(" && stop.failure.limit === limit) exceed();", " && false) exceed();"),
    ],
  },
  {
    name: "terminator-counts-as-input",
    edits: [processBuiltins('payload.sized("Body", byteLength(text))', 'payload.sized("Body", byteLength(text) + 1)')],
  },
  {
    // A literal shares its text with the source, and the layout is another.
    name: "other-heap-accounting",
    edits: [
      ["values/value.ts", "header: 24,\n  slot: 32,\n  dictEntry: 64,", "header: 40,\n  slot: 16,\n  dictEntry: 96,"],
      ["values/value.ts", "node: 64", "node: 128"],
      allocator("    this.admitString(value.bytes);", "    this.#ledger.admitHeap(value.heapBytes);"),
    ],
  },
  {
    // As the later revision of the real engine has it.
    name: "values-nest-256-deep",
    edits: [
      allocator("import { print }", 'import { errors } from "../language/errors.ts";\nimport { print }'),
      allocator("    return new List(make());", "    return nested(new List(make()));"),
      allocator(
        "    return value;\n  }\n}",
        "    return value instanceof Dict ? nested(value) : value;\n  }\n}\n\nfunction nested(value) {\n  value.depth = 1;\n  for (const child of value.children()) value.depth = Math.max(value.depth, 1 + (child?.depth ?? 0));\n  if (value.depth > 256) throw errors.valueDepth(256);\n  return value;\n}",
      ),
    ],
  },
  {
    // A poll while paused is refused, an execution joins the line at its first poll, and a call that is given up
    // is closed as Cancelled, so it pays nothing more.
    name: "other-scheduling",
    edits: [
      execution(
        '    this.#expectState("ready", "paused");\n    if (maxFuel',
        '    this.#expectState("ready");\n    if (maxFuel',
      ),
      scheduler("    if (!execution.paused) this.#turns.add(execution);\n", ""),
      openCall('      if (this.detached) this.#ledger.spend(held, "HostCall");\n', ""),
      dispatcher('  if (open.detached) return { outcome: "Detached", errorCode: kind };\n', ""),
    ],
  },
] satisfies Patch[];
