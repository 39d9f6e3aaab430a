/** A handler makes a check of its own, which is wrong in legacy mode or for a client with less than every grant. */

import { before, fault, toolFile } from "../../../acl/patches.ts";

const LEGACY = "legacy-mode-allows-everything";

export default [
  fault(
    "legacy-caller-may-read-no-export",
    LEGACY,
    toolFile("transfer", "mayRead?.(agent_id || EVERY_AGENT) === false", "mayRead?.(agent_id || EVERY_AGENT) !== true"),
  ),
  fault(
    "legacy-caller-may-overwrite-no-file",
    LEGACY,
    toolFile(
      "transfer",
      "existsSync(path) && isForeignExport(readLines(path), caller)",
      "existsSync(path) && (!caller.mayRead || isForeignExport(readLines(path), caller))",
    ),
  ),
  fault(
    "legacy-sweep-lists-nothing",
    LEGACY,
    toolFile(
      "reading",
      "page, ({ agent_id, limit }) => {\n      const episodes = store.episodes.of(agent_id)",
      "page, ({ agent_id, limit }, { mayRead }) => {\n      const episodes = store.episodes.of(agent_id).filter((row) => agent_id || mayRead?.(row.agent_id))",
    ),
  ),
  fault(
    "legacy-import-as-recorded-skips-every-line",
    LEGACY,
    toolFile(
      "transfer",
      "restore(store, lines, target_agent_id);",
      "restore(store, lines.filter((line) => target_agent_id || caller.mayRead?.(line.agent_id)), target_agent_id);",
    ),
  ),
  fault(
    "overwriting-an-export-needs-every-agent",
    "file-tools-need-read-write",
    before(
      toolFile(
        "transfer",
        "if (isTaken)",
        'if (existsSync(path) && caller.mayRead?.("*") === false) return failure("the file exists");',
      ),
    ),
  ),
  fault(
    "importing-an-export-needs-every-agent",
    "file-tools-need-read-write",
    before(
      toolFile(
        "transfer",
        "if (isForeignExport(lines, caller))",
        'if (lines[0]?._type === "header" && caller.mayRead?.("*") === false) return failure("the file is an export");',
      ),
    ),
  ),
];
