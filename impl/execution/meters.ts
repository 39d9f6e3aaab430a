import type { CancellationToken } from "../budgets/cancellation.ts";
import { Control } from "../budgets/control.ts";
import { Fuel } from "../budgets/fuel.ts";
import type { Heap } from "../budgets/heap.ts";
import { Ledger } from "../budgets/ledger.ts";
import type { Budget, MonotonicClock } from "../budgets/resources.ts";
import { Dispatcher } from "../capabilities/dispatcher.ts";
import { ConfigError } from "./refusals.ts";

/** What limits one link or execution, and its way out to the host. */
export interface Meters {
  readonly control: Control;
  readonly ledger: Ledger;
  readonly fuel: Fuel;
  readonly dispatcher: Dispatcher;
}

export function createMeters(
  id: bigint,
  clock: MonotonicClock,
  heap: Heap,
  { budget, cancellation }: { budget?: Budget | undefined; cancellation?: CancellationToken | undefined },
): Meters {
  if ((budget?.heapAccountingRevision ?? 1) !== 1) throw new ConfigError("UnsupportedAccountingRevision");
  const control = new Control(clock, budget?.deadline, cancellation);
  const ledger = new Ledger(budget?.limits ?? {}, control, heap);
  const fuel = new Fuel(ledger, control);
  return { control, ledger, fuel, dispatcher: new Dispatcher(id, control, ledger, fuel) };
}
