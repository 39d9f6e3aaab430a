/** Faults that show only in some worlds on disk: odd entries, a tree that changes, several roots, host paths. */
import { after, before, fault } from "../fault.ts";

const [DIRECTORY, WALK, LEGACY] = ["os/directory.ts", "os/walk.ts", "cli/legacy-files.ts"];
const OPEN = '    const finalLink = request.kind === "CreateNew" ? "keep" : "follow";';
const TRANSLATE = '    return text.includes("\\0") ? "ContainsNul"';

export default [
  fault("worlds-rename-always-needs-delete", "rename-need-not-replace", [
    "capabilities/authorize.ts",
    'destination, ["Create"]',
    'destination, ["Create", "Delete"]',
  ]),
  fault(
    "worlds-appended-file-stays-open",
    "each-use-sees-the-tree-as-it-is",
    after(DIRECTORY, "  #closed = false;", "  #log: [string, number] | undefined;"),
    before(
      DIRECTORY,
      OPEN,
      `    const log = this.#log;
    this.#log = undefined;
    if (request.kind === "Upsert" && request.mode === "Append") {
      const key = path.join("/");
      this.#log = log?.[0] === key ? log : [key, this.#at(path, "follow", (found) => open(found, request))];
      return new OsFile(openSync(pathOf(this.#log[1]), O_WRONLY | O_APPEND));
    }`,
    ),
  ),
  fault("worlds-fifo-with-a-device-name-is-opened", "special-files-never-block", [
    DIRECTORY,
    "if (!stats.isFile()) throw",
    "if (!stats.isFile() && !/COM.$/.test(found.path)) throw",
  ]),
  fault("worlds-fifo-is-opened-for-writing", "special-files-never-block", [
    DIRECTORY,
    "if (!stats.isFile()) throw",
    "if (flags === O_RDONLY && !stats.isFile()) throw",
  ]),
  fault("worlds-link-target-is-decoded-lossily", "any-name-keeps-to-the-root", [
    WALK,
    'target.includes("\\uFFFD") &&',
    "false &&",
  ]),
  fault("worlds-walk-stops-at-64-names", "any-name-keeps-to-the-root", [
    WALK,
    "const remaining = [...path];",
    "const remaining = path.slice(0, 64);",
  ]),
  fault("worlds-listing-stops-at-1024", "link-free-paths-work", [
    DIRECTORY,
    "entry; entry = folder.readSync()",
    "entry && entries.length < 1024; entry = folder.readSync()",
  ]),
  fault("worlds-import-root-shares-a-mounts-handle", "imports-keep-to-their-root", [
    "cli/safe.ts",
    'openRoot(name, path, ["Import"]',
    'openRoot(name, mounts.find((mount) => mount.name === name)?.path ?? path, ["Import"]',
  ]),
  fault(
    "worlds-legacy-mkdir-walks-the-written-path",
    "no-spelling-leads-out",
    before(LEGACY, "import { isAbsolute", 'import { mkdirSync } from "node:fs";'),
    before(
      LEGACY,
      TRANSLATE,
      `    const detour = /^(.*\\/made)\\/\\.\\.\\//.exec(text)?.[1];
    try {
      if (detour && route(resolve(cwd, text), !isAbsolute(text))) mkdirSync(detour);
    } catch {}`,
    ),
  ),
];
