/** CAP 8.3(3) lets a platform answer SecureResolutionUnsupported. A case that this turned away has shown nothing. */
import type { CaseContext, Failure, LoadedTarget, Surface, Verdict } from "./case.ts";
import { runCli } from "./drivers/cli/driver.ts";
import { unsupportedOn } from "./models/containment/runners/index.ts";

const GIVES_A_ROOT = /--fs-root|--allow-import-root|--profile legacy|TSUMUGI_SANDBOX/;
/** A script sees the code in the error's message, or only the kind `host`. */
const TELLS_OF_IT = /secure.?resolution|\bhost\b(?! function)/i;

const legacyRefusals = new WeakMap<LoadedTarget, string | undefined>();

/** CAP 14.3 has the legacy profile refuse to start on such a platform, in words of its own. */
async function legacyRefusal(context: CaseContext): Promise<string | undefined> {
  if (!legacyRefusals.has(context.target)) {
    const run = await runCli(context, { profile: "legacy", script: "let idle = 1\n", testsOptions: true });
    legacyRefusals.set(context.target, run.code === 1 ? run.diagnostics.trim().split("\n").at(-1) : undefined);
  }
  return legacyRefusals.get(context.target);
}

function showsTheAnswer({ findings, evidence: { stderr } }: Failure): boolean {
  return TELLS_OF_IT.test([stderr, ...findings.map(({ actual }) => actual)].join("\n"));
}

/** No text is specified for an import that fails. */
function endsAsAFailedImport({ findings }: Failure): boolean {
  return findings.some(({ check, actual }) => /(exit code|outcome)$/.test(check) && /^(Exited )?1$/.test(actual));
}

/** A skip, if the case met that answer on the engine's own handle, and plain access gets it too. */
export async function skipIfUnsupported(
  context: CaseContext,
  surface: Surface,
  failure: Failure,
): Promise<Verdict | undefined> {
  const { grants = "", command = "", stderr = "" } = failure.evidence;
  if (surface === "embedding") {
    return grants.includes("osPath") && showsTheAnswer(failure) ? unsupportedOn(context, "os") : undefined;
  }
  const skip = command === "" ? undefined : await unsupportedOn(context, "safe");
  if (!skip) return undefined;
  if (GIVES_A_ROOT.test(command) && (showsTheAnswer(failure) || endsAsAFailedImport(failure))) return skip;
  const refusal = await legacyRefusal(context);
  return refusal && stderr.includes(refusal) ? skip : undefined;
}
