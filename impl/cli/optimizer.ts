/** Keeps V8 from spending more on optimising the engine than a run of the command can repay. */

/** About fifteen times V8's own threshold. It would report an unknown flag on stderr, so other versions get none. */
const PATIENT: Record<string, string> = {
  20: "--interrupt-budget=2000000",
  22: "--invocation-count-for-turbofan=45000",
  24: "--invocation-count-for-turbofan=45000",
};

/** A shorter source is not worth the loading of `node:v8`. */
const LONG_SOURCE = 2000;

let compiled = 0;

/** A long script runs much of the engine a few thousand times each, and V8 would optimise it all just before the end. */
export function tuneOptimizerFor(source: string): void {
  if (compiled > LONG_SOURCE) return;
  compiled += source.length;
  const flag = PATIENT[Number.parseInt(process.versions.node, 10)];
  if (compiled > LONG_SOURCE && flag) process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}
