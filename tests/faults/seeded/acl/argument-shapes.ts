/** A demand that follows the shape of an argument on which the design does not let it depend. */

import { before, fault, guard, toolFile } from "../../../acl/patches.ts";
import type { Edit } from "../../patch.ts";

const DENY = "if (refused) return deny(tool, clientId, refused);";
const RUN = "return handler(args, { principal });";
const PARSE = "const input = z.object(shape);";

const WRITES = "write-tools-need-read-write";
const READS = "read-tools-need-read";
const SWEEPS = "no-name-demands-every-agent";
const AGREE = "guard-and-handler-agree";

const needsNothing = (tool: string, when: string): Edit =>
  before(guard(DENY, `if (tool === "${tool}" && ${when}) ${RUN}`));

function needsOnlyRead(tool: string, when: string): Edit {
  const lowered = 'demandsOf(args, settings).map((each) => ({ ...each, required: "read" as const }))';
  return needsNothing(tool, `${when} && !refusal(policy, alias, ${lowered}, args)`);
}

const ignoresExceptions = (tool: string, when: string): Edit =>
  needsNothing(tool, `${when} && refused?.unmet?.agent === "*" && policy?.grants.get("*") === "read-write"`);

function alsoNeeds(tool: string, when: string, agent: string): Edit {
  const more = `refusal(policy, alias, [{ agent: String(${agent}), required: "read-write" }], args)`;
  return before(
    guard(DENY, `if (tool === "${tool}" && ${when} && ${more}) return deny(tool, clientId, ${more} ?? {});`),
  );
}

/** The tool takes these arguments in the place of its own. */
const accepts = (tool: string, fields: string): Edit =>
  before(toolFile("tool", PARSE, `if (name === "${tool}") shape = { ...shape, ${fields} };`));

const nullAs = (value: string, schema: string): string =>
  `z.preprocess((sent) => sent === null ? ${value} : sent, ${schema})`;

export default [
  fault("omitted-precision-reads", WRITES, needsOnlyRead("set_recall_precision", "args.precision === undefined")),
  fault(
    "null-precision-reads",
    WRITES,
    needsOnlyRead("set_recall_precision", "args.precision === null"),
    accepts("set_recall_precision", `precision: ${nullAs("undefined", "(shape.precision as z.ZodType)")}`),
  ),
  fault(
    "omitted-profile-reads",
    WRITES,
    needsOnlyRead("update_profile", "args.profile === undefined"),
    accepts("update_profile", 'profile: z.string().default("")'),
  ),
  fault(
    "null-summary-reads",
    WRITES,
    needsOnlyRead("archive_episode", "args.summary === null"),
    accepts("archive_episode", `summary: ${nullAs('""', "z.string()")}`),
  ),
  fault(
    "message-without-content-reads",
    WRITES,
    needsOnlyRead("store", 'JSON.stringify(args.message) === "{}"'),
    accepts("store", 'message: z.object({ content: z.string().default(""), metadata: z.any().optional() })'),
  ),
  fault(
    "omitted-query-needs-nothing",
    READS,
    needsNothing("recall", "args.query === undefined"),
    accepts("recall", 'query: z.string().default("")'),
  ),
  fault(
    "negative-limit-needs-nothing",
    READS,
    needsNothing("list_episodes", "Number(args.limit) < 0"),
    accepts("list_episodes", "limit: z.int().default(100)"),
  ),
  fault(
    "null-duration-needs-nothing",
    "global-tools-need-every-agent",
    needsNothing("pause_persistence", "args.ttl_seconds === null"),
    accepts("pause_persistence", `ttl_seconds: ${nullAs("undefined", "z.int().positive().default(1800)")}`),
  ),
  fault(
    "previewed-sweep-ignores-exceptions",
    SWEEPS,
    ignoresExceptions("migrate_channel_axis", "args.dry_run === true"),
  ),
  fault("bare-sweep-ignores-exceptions", SWEEPS, ignoresExceptions("check_health", "!args.checks && !args.fix")),
  fault(
    "previewed-import-as-recorded-needs-nothing",
    SWEEPS,
    needsNothing("import_memories", "args.dry_run === true && !args.target_agent_id"),
  ),
  fault("null-mode-moves", AGREE, accepts("merge_memories", `mode: ${nullAs('"move"', "(shape.mode as z.ZodType)")}`)),
  fault("null-fix-repairs", AGREE, accepts("deep_check", `fix: ${nullAs("true", "z.boolean().default(false)")}`)),
  fault(
    "copy-in-earnest-writes-its-source",
    "merge-checks-both-sides",
    alsoNeeds("merge_memories", "args.dry_run === false", "args.source_agent_id"),
  ),
  fault(
    "previewed-import-demands-every-agent",
    "file-tools-need-read-write",
    alsoNeeds("import_memories", "args.dry_run === true", '"*"'),
  ),
  fault(
    "check-of-every-agent-repairs",
    SWEEPS,
    before(
      toolFile(
        "maintenance",
        "const fixed = fix ?",
        'if (agent_id === "" && !fix) store.memories.remove(found.filter(({ locked }) => !locked));',
      ),
    ),
  ),
];
