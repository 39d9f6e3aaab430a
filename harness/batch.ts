/** Many items in one process, because starting a command costs far more than an item does. */
import type { CaseContext, Verdict } from "./case.ts";

export interface Batch<Item, Run> {
  items: Item[];
  run(context: CaseContext, items: Item[]): Promise<Run>;
  /** Whether the run shows the item to be right. One that it does not clear may only have been spoiled by another. */
  clears(run: Run, item: Item, index: number): boolean;
}

/** Runs the batch, and gives the items that must run again alone. */
export async function runBatch<Item, Run>(
  context: CaseContext,
  batch: Batch<Item, Run>,
): Promise<{ run: Run; uncleared: Item[] }> {
  const run = await batch.run(context, batch.items);
  return { run, uncleared: batch.items.filter((item, index) => !batch.clears(run, item, index)) };
}

/** A batch with one item for each of several cases of a group. */
export interface SharedBatch<Item, Run> extends Batch<Item, Run> {
  /** Tells it from the other batches of the group. */
  name: string;
}

/** The batch's one run on this backend, made by whichever case asks first. */
export function sharedRun<Item, Run>(context: CaseContext, batch: SharedBatch<Item, Run>): Promise<Run> {
  const key = `${batch.name} on ${context.backend}`;
  return context.shared(key, (scratch) => batch.run({ ...context, scratch }, batch.items));
}

/** Passes an item that the shared run clears. Any other is judged by `alone`. */
export async function judgeInBatch<Item, Run>(
  context: CaseContext,
  batch: SharedBatch<Item, Run>,
  item: Item,
  alone: (shared: Run) => Promise<Verdict>,
): Promise<Verdict> {
  const run = await sharedRun(context, batch);
  return batch.clears(run, item, batch.items.indexOf(item)) ? { status: "pass" } : alone(run);
}
