/** Faults that need two things at once: two links in a path, an option and a source, an operation and a rare error. */
import { before, fault } from "../fault.ts";

const FINAL_LINK_REFUSED = 'if (policy === "OperateOnFinalEntry")';
const GRANTS_INPUT = 'if (switches.has("--allow-script-stdin"))';
const TAKES_SCRIPT = ["cli/safe.ts", "{ switches, envKeys,", "{ script, switches, envKeys,"] as const;

export default [
  fault("only-the-first-link-counts-as-final", "final-entry-refuses-content", [
    "os/walk.ts",
    FINAL_LINK_REFUSED,
    'if (policy === "OperateOnFinalEntry" && this.#links === 0)',
  ]),
  fault(
    "final-link-is-followed-once-another-was",
    "final-entry-acts-on-the-link",
    before("os/walk.ts", 'if (finalLink === "keep") return false;', "if (this.#links > 0) return true;"),
  ),
  ...[1, 130].map((code) =>
    fault(`repl-goes-on-after-exit-${code}`, "cli-exit-code", [
      "cli/session.ts",
      "code: outcome.code, endsRepl: true",
      `code: outcome.code, endsRepl: outcome.code !== ${code}`,
    ]),
  ),
  fault(
    "stdin-source-gets-no-input",
    "safe-option-grants",
    [...TAKES_SCRIPT],
    ["cli/safe.ts", GRANTS_INPUT, 'if (switches.has("--allow-script-stdin") && script !== "-")'],
  ),
  fault(
    "repl-gets-no-input",
    "repl-same-profile",
    [...TAKES_SCRIPT],
    ["cli/safe.ts", GRANTS_INPUT, 'if (switches.has("--allow-script-stdin") && script !== undefined)'],
  ),
  fault(
    "rare-system-error-is-quoted",
    "safe-import-root",
    before(
      "os/descriptors.ts",
      'throw code === "ENOENT"',
      'if (code === "ENAMETOOLONG") throw AdapterError.host("io_error", (error as Error).message);',
    ),
  ),
  fault("rare-system-error-is-not-caught", "safe-option-grants legacy-roots", [
    "os/descriptors.ts",
    "if (code === undefined) throw error;",
    'if (code === undefined || code === "EINVAL") throw error;',
  ]),
];
