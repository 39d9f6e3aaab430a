import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { shellArgument } from "../../harness/process/secrets.ts";
import { quoteWord, shellLine, splitWords } from "../../harness/process/words.ts";
import type { CaseResult } from "../../reports/results.ts";
import { DEFAULT_TIMEOUT_MS, type Settings } from "../options.ts";

function program(callerFolder: string): string[] {
  if (!import.meta.url.endsWith(".ts")) return ["npx", "capconf"];
  return ["npx", "tsx", relative(callerFolder, fileURLToPath(new URL("..", import.meta.url))) || "."];
}

function option(name: string, ...values: (string | number | undefined)[]): string[] {
  return values.flatMap((value) => (value === undefined ? [] : [`--${name}`, String(value)]));
}

/** Makes the command that runs one case alone, from the caller's folder. A baseline would hide a known failure's evidence. */
export function rerunner(
  settings: Settings,
  stressSeconds: number,
  targetHasBaseline: boolean,
): (result: CaseResult) => string {
  const { target, selection, timeoutMs } = settings;
  const { adapter, cli, mcp, ...others } = target;
  const commands = Object.entries({ adapter, cli, mcp }).flatMap(([name, command]) =>
    command === undefined
      ? []
      : `--${name} ${shellArgument(splitWords(command), settings.callerEnv) ?? quoteWord(command)}`,
  );
  const options = shellLine([
    ...Object.entries(others).flatMap(([name, value]) => option(name, value)),
    ...option("against", settings.against),
    ...option("cases", ...selection.tables),
    ...option("timeout", timeoutMs === DEFAULT_TIMEOUT_MS ? undefined : timeoutMs),
    ...option("start-timeout", settings.startTimeoutMs),
    ...(targetHasBaseline ? ["--ignore-baseline"] : []),
  ]);
  const start = [shellLine(program(settings.callerFolder)), ...commands, options].filter(Boolean).join(" ");
  return ({ id, surface, backend, sampled }) => {
    const own = [
      ...option("only", id),
      ...option("surface", surface),
      ...option("backend", ...(backend === "tree" || backend === "vm" ? [backend] : selection.backends)),
      ...option("seed", settings.seed),
      ...option("stress", sampled && stressSeconds > 0 ? Math.ceil(stressSeconds) : undefined),
    ];
    return `${start} ${shellLine(own)}`;
  };
}
