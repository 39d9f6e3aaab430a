import { accessSync, chmodSync, constants, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { CannotRun } from "../harness/errors.ts";

/** Cases write scratch paths into a script's strings, and into `TSUMUGI_SANDBOX`, which commas divide. */
const MISREAD = /[,"\\{}\p{Cc}]/u;

function isUsable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where scratch folders go: the temporary folder, or the system's own if an engine would misread that one's name. */
export function temporaryFolder(): string {
  const chosen = realpathSync.native(tmpdir());
  const [misread] = MISREAD.exec(chosen.replaceAll(sep, "/")) ?? [];
  if (!misread) return chosen;
  const others = sep === "/" ? ["/tmp", "/var/tmp"] : [join(process.env.SystemRoot ?? "C:\\Windows", "Temp")];
  const other = others.find(isUsable);
  if (other) return realpathSync.native(other);
  throw new CannotRun(
    `an engine would misread the ${JSON.stringify(misread)} in ${chosen}: TMPDIR names another folder`,
  );
}

/** A new folder for a run, by the name that an engine will find for it. */
export function makeScratch(): string {
  return mkdtempSync(join(temporaryFolder(), "capconf-"));
}

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(folder, entry.name));
  }
}

/** Removes a scratch folder, even one in which a case took permissions away. Links are not followed. */
export function removeScratch(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    try {
      unlock(folder);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // What stays in the temporary folder is not worth a run's results.
    }
  }
}

/** Finds out before a run, by trying, whether its results could be saved in `folder`. */
export function checkWritable(folder: string, what: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    rmSync(mkdtempSync(join(folder, ".capconf-")), { recursive: true });
  } catch (error) {
    throw new CannotRun(`cannot write ${what}: ${(error as Error).message}`);
  }
}
