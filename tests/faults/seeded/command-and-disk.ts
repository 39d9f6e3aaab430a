/** The command and its handle go wrong only for some lists, texts, links or states of the disk. */
import { after, before, fault } from "../fault.ts";

const RESTART = "    this.#trail.length = 0;";

export default [
  fault(
    "absolute-target-starts-from-the-roots-path",
    "root-is-held-as-a-handle",
    ["os/walk.ts", "pinEntry, refusal", "pinEntry, pinFolder, refusal"],
    after(
      "os/walk.ts",
      RESTART,
      "this.#trail.push(pinFolder(this.#root.realPath));\nthis.#opened.push(...this.#trail);",
    ),
  ),
  fault("absolute-target-starts-from-the-links-folder", "root-is-held-as-a-handle", ["os/walk.ts", RESTART, ""]),
  fault("legacy-roots-are-numbered-deepest-first", "legacy-mount-names", [
    "cli/legacy-files.ts",
    "absolutes.map((absolute, index)",
    "absolutes.toSorted((a, b) => componentsOf(b).length - componentsOf(a).length).map((absolute, index)",
  ]),
  fault("legacy-lists-are-split-at-colons-too", "legacy-roots", [
    "cli/legacy.ts",
    'value.split(",")',
    "value.split(/[,:]/)",
  ]),
  fault("option-name-is-checked-after-folding", "cli-mount-name", [
    "capabilities/paths.ts",
    "/^[A-Za-z][A-Za-z0-9_-]{0,31}$/",
    "/^[a-z][\\w-]{0,31}$/iu",
  ]),
  fault("repl-goes-on-after-exit-zero", "cli-exit-code", [
    "cli/session.ts",
    "endsRepl: true",
    "endsRepl: outcome.code !== 0",
  ]),
  fault("stdin-is-decoded-chunk-by-chunk", "cli-stdin-source safe-option-grants", [
    "cli/streams.ts",
    "parts.push(part);",
    "parts.push(Buffer.from(part.toString()));",
  ]),
  fault("module-id-folds-case", "safe-import-root", [
    "cli/resolver.ts",
    "id: specifier,",
    "id: specifier.toLowerCase(),",
  ]),
  fault(
    "failed-walk-keeps-its-descriptors",
    "safe-option-grants",
    before("os/walk.ts", "  } finally {\n    walk.close();", "} catch (error) {\nwalk.close = () => {};\nthrow error;"),
  ),
];
