/** Input, output, files, modules and host functions. */
import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import {
  callContext,
  dispatcher,
  execution,
  fileBuiltins,
  hostFunctions,
  hostValues,
  openCall,
  processBuiltins,
  readModule,
  sourceBudget,
  TRACK_BUILTIN,
  within,
} from "./parts.ts";

const NO_LIMIT = "Number.MAX_SAFE_INTEGER";
const limitUnless = (condition: string): Edit =>
  openCall("method(context, Number(limit))", `method(context, ${condition} ? ${NO_LIMIT} : Number(limit))`);

const READERS = {
  input: "input-read-is-bounded",
  read_file: "file-read-is-bounded",
  read_lines: "file-read-is-bounded",
  list_dir: "listing-is-bounded",
};

/** The request's bytes are charged when the call has been made. */
const chargedAfterwards = (name: string): Edit[] => [
  dispatcher(
    "if (!call.unmetered) yield* this.#bill(call);",
    `if (!call.unmetered && call.name !== "${name}") yield* this.#bill(call);`,
  ),
  dispatcher(
    "    // The script sees nothing",
    `    if (call.name === "${name}") yield* this.#bill(call);\n    // The script sees nothing`,
  ),
];

export default [
  ...Object.entries(READERS).map(([name, clause]) =>
    fault(`${name}-reads-all-then-charges`, clause, ...TRACK_BUILTIN, limitUnless(within(name))),
  ),
  fault("nothing-left-means-no-read-limit", "input-read-is-bounded file-read-is-bounded", limitUnless("room === 0n")),
  fault(
    "read-limit-ignores-what-was-read",
    "input-read-is-bounded file-read-is-bounded",
    openCall("(resource) => this.#ledger.remaining(resource)", "(resource) => this.#ledger.accounts[resource].limit"),
  ),
  fault(
    "read-limit-ignores-call-bytes",
    "file-read-is-bounded",
    openCall('["HostResponseBytes", "HostCallBytes"]', '["HostResponseBytes"]'),
  ),
  fault(
    "input-counts-characters",
    "input-bytes-boundary",
    processBuiltins('payload.sized("Body", byteLength(text))', 'payload.sized("Body", text.length)'),
  ),
  fault(
    "input-trusts-the-adapter",
    "input-bytes-boundary",
    openCall(
      "this.#responseAmounts(bytes), readsInput",
      "this.#responseAmounts(readsInput ? smallest(bytes, this.#responseRoom()) : bytes), readsInput",
    ),
  ),
  fault(
    "print-leaves-out-the-newline",
    "output-bytes-boundary",
    processBuiltins("OutputBytes: BigInt(line.bytes)", "OutputBytes: BigInt(line.bytes - 1)"),
  ),
  fault(
    "print-counts-characters",
    "output-bytes-boundary",
    processBuiltins("OutputBytes: BigInt(line.bytes)", "OutputBytes: BigInt(line.join().length)"),
  ),
  fault("print-charges-after-writing", "output-bytes-boundary output-calls-boundary", ...chargedAfterwards("print")),
  fault("write_file-charges-after-writing", "file-write-boundary", ...chargedAfterwards("write_file")),
  fault("append_file-charges-after-writing", "file-write-boundary", ...chargedAfterwards("append_file")),
  fault("remove-pays-afterwards", "fuel-stops-before-the-effect host-calls-boundary", ...chargedAfterwards("remove")),
  fault(
    "write-truncates-before-charging",
    "file-write-boundary",
    fileBuiltins('    body: payload.sized("Body", content.bytes),\n', ""),
    fileBuiltins(
      "open.step(granted.root.adapter, (context) => file.writeAll(context, Buffer.from(content.join()))),",
      '(call.runtime.ledger.spend({ HostRequestBytes: BigInt(content.bytes) }, "HostCall"), open.step(granted.root.adapter, (context) => file.writeAll(context, Buffer.from(content.join())))),',
    ),
  ),
  fault(
    "write-counts-characters",
    "file-write-boundary",
    fileBuiltins('payload.sized("Body", content.bytes)', 'payload.sized("Body", content.join().length)'),
  ),
  fault(
    "file-read-is-not-charged",
    "file-read-boundary",
    fileBuiltins('({ length }) => [payload.sized("Body", length)]', "() => []"),
  ),
  fault(
    "module-is-read-whole-then-charged",
    "source-read-is-bounded",
    readModule(
      "moduleRoom(ledger), (total) => ledger.ensure(moduleAmounts(total)))",
      "4_000_000n, (total) => total > 4_000_000 && ledger.ensure(moduleAmounts(total)))",
    ),
  ),
  fault(
    "module-read-ignores-the-total",
    "source-read-is-bounded",
    readModule(
      "moduleRoom(ledger), (total) => ledger.ensure(moduleAmounts(total)))",
      'ledger.remaining("SingleSourceBytes"), (total) => ledger.ensure({ SingleSourceBytes: BigInt(total) }))',
    ),
  ),
  fault(
    "module-bytes-are-not-counted",
    "import-bytes-boundary source-bytes-boundary",
    sourceBudget(
      "{ ...rootAmounts(bytes), ImportCount: 1n, ImportBytes: BigInt(bytes) }",
      "{ SingleSourceBytes: BigInt(bytes), SourceCount: 1n, ImportCount: 1n }",
    ),
    readModule("moduleRoom(ledger)", 'ledger.remaining("SingleSourceBytes")'),
  ),
  fault(
    "root-is-no-source",
    "source-count-boundary single-source-boundary",
    sourceBudget("root.source, rootAmounts(root.source.bytes)", "root.source, {}"),
    ["link/linker.ts", "source, rootAmounts(source.bytes)", "source, {}"],
  ),
  fault("repeated-import-is-charged-again", "module-is-charged-once", [
    "link/linker.ts",
    "      if (known) return",
    '      if (known) this.#meters.ledger.spend({ ImportBytes: BigInt(known.source.bytes) }, "Source");\n      if (known) return',
  ]),
  fault(
    "sources-are-forgotten-after-linking",
    "unlinked-start-reports-sources",
    execution(
      '    meters.ledger.phase = "Run";',
      '    meters.ledger.phase = "Run";\n    meters.ledger.accounts.ImportBytes.used = 0n;',
    ),
  ),
  fault(
    "host-cost-is-never-charged",
    "host-cost-is-charged host-cost-before-callback",
    hostFunctions("fuel: costOf(descriptor.cost, args)", "fuel: 0n"),
  ),
  fault(
    "host-cost-is-charged-afterwards",
    "host-cost-before-callback",
    hostFunctions("fuel: costOf(descriptor.cost, args)", "fuel: 0n"),
    hostFunctions(
      "      if (!isReturnable",
      '      runtime.ledger.spend({ Fuel: costOf(descriptor.cost, args) }, "HostCall");\n      if (!isReturnable',
    ),
  ),
  fault(
    "argument-cost-is-charged-once",
    "host-cost-is-charged",
    hostFunctions("perArgumentFuel * BigInt(args.length)", "perArgumentFuel"),
  ),
  fault(
    "host-cost-precedes-the-grant",
    "host-cost-after-grant",
    dispatcher("(granted ? (call.fuel ?? 0n) : 0n)", "(call.fuel ?? 0n)"),
  ),
  fault(
    "host-cost-wraps",
    "host-cost-overflow",
    hostFunctions("fuel: costOf(descriptor.cost, args)", "fuel: BigInt.asUintN(64, costOf(descriptor.cost, args))"),
  ),
  fault(
    "value-units-count-characters",
    "host-cost-value-units",
    hostValues("1 + byteLength(value)", "1 + value.length"),
  ),
  fault(
    "value-units-are-shallow",
    "host-cost-value-units",
    hostValues("1 + sum(value, valueUnits)", "1 + value.length"),
  ),
  fault("value-units-leave-out-keys", "host-cost-value-units", hostValues("sum(value.keys(), valueUnits) + ", "")),
  fault("external-charge-does-nothing", "external-charge", callContext("spend({ Fuel: units }", "spend({}")),
  fault(
    "result-cap-is-ignored",
    "host-result-cap host-result-smaller-limit",
    hostFunctions("descriptor.cost.maxResultBytes ?? undefined", "undefined"),
  ),
  fault("result-cap-is-exclusive", "host-result-cap", openCall("bytes > cap &&", "bytes >= cap &&")),
  fault(
    "result-cap-is-always-reported",
    "host-result-smaller-limit",
    openCall(' && cap < this.#ledger.remaining("HostResponseBytes")', ""),
  ),
  fault(
    "payload-leaves-out-keys",
    "host-result-boundary host-request-boundary",
    hostValues("totalBytes([...value.keys()]) + ", ""),
  ),
  fault(
    "payload-is-shallow",
    "host-result-boundary host-request-boundary",
    hostValues("value.length + sum(value, payloadBytes)", "8 * value.length"),
  ),
] satisfies Fault[];
