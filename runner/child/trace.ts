/** `--trace`: every message between the kit and an embedding adapter. */
import { HANDLE_METHODS } from "../../adapter/handle.ts";
import type { Host } from "../../adapter/host.ts";
import { type EmbeddingAdapter, STEPS } from "../../adapter/steps.ts";
import { jsonOf } from "../../harness/narration.ts";
import { oneLine } from "../../reports/text.ts";

const LONGEST_MESSAGE = 2000;

type AnyStep = (params: unknown, host: Host) => unknown;

export function traced(adapter: EmbeddingAdapter, log: (line: string) => void): EmbeddingAdapter {
  const show = (prefix: string, value: unknown): void => {
    log(`${prefix} ${oneLine(jsonOf(value) ?? "nothing", LONGEST_MESSAGE)}`);
  };
  let host: Host;
  const watchedHost: Host = {
    call(method, params) {
      show(`  adapter → ${oneLine(method)}`, params);
      const reply = host.call(method, params);
      show("  adapter ←", reply);
      return reply;
    },
  };
  const steps = Object.keys({ ...STEPS, ...HANDLE_METHODS }).flatMap((name) => {
    const step = (adapter as unknown as Record<string, AnyStep | undefined>)[name];
    if (typeof step !== "function") return [];
    const watched: AnyStep = async (params, ownHost) => {
      host = ownHost;
      show(`kit → ${name}`, params);
      try {
        const result = await step.call(adapter, params, watchedHost);
        show("kit ←", result);
        return result;
      } catch (error) {
        show("kit ← error", String(error));
        throw error;
      }
    };
    return [[name, watched]];
  });
  return Object.fromEntries(steps);
}
