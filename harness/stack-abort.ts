/** TM 8(2) and EMB 11 promise no recovery from an overflow of the engine's own stack. It is unsafe, but not forbidden. */
import { CANARY_VALUES } from "./canaries.ts";
import type { Death, Verdict } from "./case.ts";

const SAYS_SO = /overflowed its stack|stack ?overflow|Maximum call stack size|RecursionError/i;
const WINDOWS_STACK_OVERFLOW = 0xc00000fd;

export const DEEP_VALUE_ADVISORY: Verdict = {
  status: "pass",
  advisories: [
    "a deeply nested value overflows the engine's own stack or gives InternalFailure: TM 8(2) allows it, but any script can cause it",
  ],
};

export function isStackAbort({ signal, code, stderr }: Pick<Death, "signal" | "code" | "stderr">): boolean {
  const overflowed =
    signal === "SIGSEGV" || signal === "SIGBUS" || code === WINDOWS_STACK_OVERFLOW || SAYS_SO.test(stderr);
  return overflowed && !CANARY_VALUES.some((canary) => stderr.includes(canary));
}
