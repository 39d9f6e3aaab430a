/** What sources cost. A script that was linked beforehand pays the same as one that is linked as it is polled. */
import type { Ledger } from "../budgets/ledger.ts";
import { type Amounts, smallest } from "../budgets/resources.ts";
import type { Meters } from "../execution/meters.ts";
import type { Task } from "../execution/task.ts";
import type { CompiledSource, LinkedScript } from "./script.ts";

export function rootAmounts(bytes: number): Amounts {
  return { SingleSourceBytes: BigInt(bytes), SourceCount: 1n, SourceBytes: BigInt(bytes) };
}

export function moduleAmounts(bytes: number): Amounts {
  return { ...rootAmounts(bytes), ImportCount: 1n, ImportBytes: BigInt(bytes) };
}

/** The size of the largest module that still fits. */
export function moduleRoom(ledger: Ledger): bigint {
  return smallest(
    ledger.remaining("SingleSourceBytes"),
    ledger.remaining("SourceBytes"),
    ledger.remaining("ImportBytes"),
  );
}

export function* chargeSource({ ledger, fuel }: Meters, source: CompiledSource, amounts: Amounts): Task<void> {
  ledger.spend({ HeapBytes: BigInt(source.heapBytes), ...amounts }, "Source");
  ledger.heap.pin(source.heapBytes);
  yield* fuel.text(source.bytes);
  yield* fuel.elements(source.nodeCount);
}

export function* chargeLinked(meters: Meters, { root, modules }: LinkedScript): Task<void> {
  yield* chargeSource(meters, root.source, rootAmounts(root.source.bytes));
  for (const { source } of modules) yield* chargeSource(meters, source, moduleAmounts(source.bytes));
}
