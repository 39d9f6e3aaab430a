/** CAP 8.3(3) lets a platform answer SecureResolutionUnsupported. A case that this turned away has shown nothing. */
import type { CaseContext, Failure, Surface, Verdict } from "./case.ts";
import { unsupportedOn } from "./models/containment/runners/index.ts";

/** A script sees the code in the error's message, or only the kind `host`. */
const TELLS_OF_IT = /secure.?resolution|\bhost\b(?! function)/i;

function wasTurnedAway(surface: Surface, { findings, evidence }: Failure): boolean {
  const { grants = "", command = "", stderr = "" } = evidence;
  const shown = [stderr, ...findings.map(({ actual }) => actual)].join("\n");
  if (surface === "embedding") return grants.includes("osPath") && TELLS_OF_IT.test(shown);
  // CAP 14.3 has the legacy profile refuse to start there, and the safe one has already been seen to start.
  if (command.includes("legacy") && findings.some(({ check }) => /(^|: )set-up$/.test(check))) return true;
  return /--fs-root|--allow-import-root|legacy|TSUMUGI_SANDBOX/.test(command) && TELLS_OF_IT.test(shown);
}

/** A skip, if the case met that answer on the engine's own handle, and plain access gets it too. */
export async function skipIfUnsupported(
  context: CaseContext,
  surface: Surface,
  failure: Failure,
): Promise<Verdict | undefined> {
  return wasTurnedAway(surface, failure) ? unsupportedOn(context, surface === "cli" ? "safe" : "os") : undefined;
}
