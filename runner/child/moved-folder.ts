import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Failure } from "../../harness/case.ts";

/** An adapter that opens a file of its project by a relative path works by hand, and says nothing about the engine. */
export function blockedByMove(failure: Failure, callerFolder: string): Failure | undefined {
  const thrown = failure.findings.find(({ check }) => check === "adapter")?.actual ?? "";
  const [, path] = /(?:ENOENT|No such file or directory)[^'\n]*'([^'\n]+)'/.exec(thrown) ?? [];
  if (!path || isAbsolute(path) || !existsSync(join(callerFolder, path))) return undefined;
  const reason = `the adapter looks for ${path} in its working folder, which is a scratch folder once it has loaded: use an absolute path`;
  return { ...failure, status: "blocked", reason };
}
