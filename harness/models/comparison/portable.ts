/** A run as any two correct engines must agree on it: no fuel, no audit strings, no text that is left open. */
import { fromHex } from "../../../fakes/bytes.ts";
import type { Call } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import type { Observation } from "../../drivers/embedding/observation.ts";
import { showOutcome } from "../../rows/outcomes.ts";
import { filesOf, type View } from "./view.ts";

/** The kinds of error whose templates leave nothing open. */
const FIXED_MESSAGES = ["name", "zero_division", "index", "iteration"];
const REQUESTS = ["clock.now", "stdin.readLine", "function.call", "dir.openFile", "dir.list", "dir.remove"];

/** An engine may cut a write into pieces, and flush or look up metadata when it likes. */
function effectsOf(calls: Call[]): string[] {
  const effects: string[] = [];
  let written = "";
  const endWrite = (): void => {
    const lines =
      fromHex(written)
        .toString()
        .match(/.*\n|.+/g) ?? [];
    effects.push(...lines.map((line) => `write ${JSON.stringify(line)}`));
    written = "";
  };
  for (const call of calls) {
    if (call.method === "stdout.write") written += call.params.bytes;
    if (!REQUESTS.includes(call.method)) continue;
    endWrite();
    effects.push(showRequest(call));
  }
  endWrite();
  return effects;
}

export function portableView(seen: Observation): View {
  const { kind, code = "", line, message } = seen.ending;
  const error = { code, line, message: FIXED_MESSAGES.includes(code) ? message : undefined };
  const trees = Object.entries(seen.trees());
  return {
    outcome: [showOutcome({ kind, ...(kind === "RuntimeError" || kind === "Exited" ? error : {}) })],
    effects: effectsOf(seen.calls),
    files: trees.flatMap(([mount, { after }]) => filesOf(after, `@${mount}/`)),
  };
}
