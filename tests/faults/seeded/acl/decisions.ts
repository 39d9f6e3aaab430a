/** The classification, the lattice and the guard. */
import {
  aclFile,
  before,
  classification,
  fault,
  grants,
  guard,
  mcp,
  serve,
  settings,
  store,
  toolFile,
} from "../../../acl/patches.ts";

const READERS = [
  "recall",
  "recall_with_context",
  "get_contents",
  "get_profile",
  "list_memories",
  "list_episodes",
  "get_recall_precision",
];
const WRITERS = [
  "store",
  "update_profile",
  "archive_episode",
  "update_memory",
  "lock_memory",
  "unlock_memory",
  "delete_memory",
  "delete_episode",
  "delete_agent_data",
  "calibrate_threshold",
  "set_recall_precision",
  "migrate_channel_axis",
];

const READ = "read-tools-need-read";
const WRITE = "write-tools-need-read-write";
const MERGE = "merge-checks-both-sides";
const GLOBAL = "global-tools-need-every-agent";
const FILES = "file-tools-need-read-write";
const NO_NAME = "no-name-demands-every-agent";
const MINIMUM = "sweep-takes-the-minimum";
const EXACT = "names-match-exactly";
const IN_SCOPE = "call-stays-in-its-scope";
const UNCONFINED = "unconfined-files-demand-every-agent";

const LOOK_UP = 'grants.get(agent) ?? grants.get(EVERY_AGENT) ?? "none"';
const EVERY_ROW = "[...grants.values()].every(";
const CHECK = "const refused = refusal(policy, alias, demandsOf(args, settings), args);";
const DENY = "if (refused) return deny(tool, clientId, refused);";
const ESCALATION = 'settings.exportDir ? [demand(args, argument, "read-write")] : writeEverywhere(args, settings)';

const reclassify = (tool: string, from: string, to: string) =>
  classification(`\n  ${tool}: ${from},`, `\n  ${tool}: ${to},`);
const unguard = (tool: string) => serve("const handler = acl ?", `const handler = acl && tool.name !== "${tool}" ?`);
const matchingAgents = (test: string) =>
  grants("grants.get(agent) ??", `grants.get(agent) ?? [...grants].find(([key]) => key !== "*" && ${test})?.[1] ??`);
const skipWhen = (test: string) => before(guard(CHECK, `if (${test}) return handler(args, { principal });`));
const cachedBy = (key: string) => [
  before(guard("function deny(", "const decided = new Map<string, Refusal | undefined>();")),
  guard(
    CHECK,
    `const key = JSON.stringify(${key});
     if (!decided.has(key)) decided.set(key, refusal(policy, alias, demandsOf(args, settings), args));
     const refused = decided.get(key);`,
  ),
];
const hinting = (tool: string, hints: string) =>
  toolFile("tool", "annotations: HINTS[effect]", `annotations: name === "${tool}" ? ${hints} : HINTS[effect]`);

export default [
  ...READERS.map((tool) => fault(`${tool}-needs-no-grant`, READ, reclassify(tool, "read", "anyPrincipal"))),
  ...WRITERS.map((tool) => fault(`${tool}-needs-only-read`, WRITE, reclassify(tool, "write", "read"))),
  ...["check_health", "deep_check"].flatMap((tool) => [
    fault(`${tool}-ignores-fix`, "fix-needs-read-write", reclassify(tool, "readOrRepair", "read")),
    fault(`${tool}-always-writes`, READ, reclassify(tool, "readOrRepair", "write")),
  ]),
  ...["pause_persistence", "resume_persistence"].flatMap((tool) => [
    fault(`${tool}-needs-no-grant`, GLOBAL, reclassify(tool, "writeEverywhere", "anyPrincipal")),
    fault(`${tool}-takes-an-agent`, GLOBAL, reclassify(tool, "writeEverywhere", "write")),
  ]),
  ...["persistence_status", "get_queue_status", "get_operating_context"].map((tool) =>
    fault(`${tool}-needs-a-grant`, "status-tools-need-no-grant", reclassify(tool, "anyPrincipal", "read")),
  ),
  fault(
    "status-needs-some-grant",
    "status-tools-need-no-grant",
    before(guard("const outside =", "if (policy.grants.size === 0) return { unmet: demands[0] };")),
  ),
  fault(
    "pause-needs-only-read",
    GLOBAL,
    classification('EVERY_AGENT, required: "read-write"', 'EVERY_AGENT, required: "read"'),
  ),
  fault("session-key-lifts-the-demand", GLOBAL, skipWhen("args.session_key")),
  fault("dry-run-lifts-the-demand", WRITE, skipWhen("args.dry_run === true")),
  fault(
    "default-dry-run-needs-only-read",
    WRITE,
    reclassify("migrate_channel_axis", "write", "(args, s) => (args.dry_run === undefined ? read : write)(args, s)"),
  ),
  fault("fix-false-counts-as-fix", "fix-needs-read-write", classification("args.fix ?", '"fix" in args ?')),
  fault(
    "export-needs-only-read",
    FILES,
    reclassify(
      "export_memories",
      'fileAccess("agent_id")',
      "(args, s) => (s.exportDir ? read : writeEverywhere)(args, s)",
    ),
  ),
  fault(
    "import-reads-agent-id-first",
    FILES,
    reclassify(
      "import_memories",
      'fileAccess("target_agent_id")',
      '(args, s) => fileAccess(args.agent_id ? "agent_id" : "target_agent_id")(args, s)',
    ),
  ),
  fault(
    "merge-source-unchecked",
    MERGE,
    classification('  demand(args, "source_agent_id", args.mode === "move" ? "read-write" : "read"),\n', ""),
  ),
  fault("merge-target-unchecked", MERGE, classification('  demand(args, "target_agent_id", "read-write"),\n', "")),
  fault(
    "merge-target-needs-only-read",
    MERGE,
    classification('demand(args, "target_agent_id", "read-write")', 'demand(args, "target_agent_id", "read")'),
  ),
  fault("move-needs-only-read", MERGE, classification('args.mode === "move"', "false")),
  fault("copy-needs-read-write", MERGE, classification('args.mode === "move"', "true")),
  fault("merge-moves-by-default", MERGE, classification('args.mode === "move"', 'args.mode !== "copy"')),
  fault(
    "one-met-demand-is-enough",
    MERGE,
    guard(
      "return unmet && {",
      "return unmet && !demands.some((d) => permits(policy.grants, d.agent, d.required)) && {",
    ),
  ),

  fault("empty-scope-is-a-name", NO_NAME, classification(' && value !== ""', "")),
  fault(
    "absent-scope-skips-the-check",
    NO_NAME,
    guard(
      "demandsOf(args, settings), args);",
      "demandsOf(args, settings).filter((d) => !d.argument || d.argument in args), args);",
    ),
  ),
  ...["list_episodes", "delete_memory", "check_health", "export_memories"].map((tool) =>
    fault(`${tool}-empty-scope-skips-the-check`, NO_NAME, skipWhen(`tool === "${tool}" && args.agent_id === ""`)),
  ),
  fault("import-as-recorded-skips-the-check", NO_NAME, skipWhen('tool === "import_memories" && !args.target_agent_id')),
  fault(
    "scope-coerced-to-a-string",
    "non-string-demands-every-agent",
    guard(
      "withAlias(sent, alias) : sent;",
      'withAlias(sent, alias) : "agent_id" in sent ? { ...sent, agent_id: String(sent.agent_id) } : sent;',
    ),
  ),
  fault(
    "null-scope-skips-the-check",
    "non-string-demands-every-agent",
    before(
      guard(CHECK, "if (args.agent_id === null) return handler({ ...args, agent_id: undefined }, { principal });"),
    ),
  ),
  fault(
    "handler-coerces-fix",
    "guard-and-handler-agree",
    classification("args.fix ?", "args.fix === true ?"),
    toolFile("maintenance", "fix: z.boolean()", "fix: z.coerce.boolean()"),
  ),
  fault(
    "handler-folds-the-mode",
    "guard-and-handler-agree",
    toolFile("transfer", 'z.enum(["copy", "move"])', "z.string().toLowerCase()"),
  ),

  fault(
    "guard-runs-after-the-effect",
    "denied-call-does-nothing",
    guard(DENY, `if (refused) await handler(args, { principal }).catch(() => {});\n${DENY}`),
  ),
  ...["calibrate_threshold", "export_memories", "pause_persistence", "delete_episode"].map((tool) =>
    fault(
      `${tool}-runs-before-the-guard`,
      "denied-call-does-nothing",
      guard(DENY, `if (refused && tool === "${tool}") await handler(args, { principal }).catch(() => {});\n${DENY}`),
    ),
  ),
  fault(
    "denial-carries-the-result",
    "denied-call-does-nothing",
    guard(
      DENY,
      `if (refused && tool === "get_profile") return { ...(await handler(args, { principal })), ...deny(tool, clientId, refused) };\n${DENY}`,
    ),
  ),
  fault(
    "row-id-of-any-agent",
    IN_SCOPE,
    store("return this.of(agent).find((row) => row.id === id);", "return this.#rows.get(id);"),
  ),
  fault(
    "contents-of-any-agent",
    IN_SCOPE,
    toolFile("reading", "store.memories.find(agent,", 'store.memories.find("",'),
  ),
  fault(
    "episode-of-any-agent",
    IN_SCOPE,
    toolFile("writing", "store.episodes.find(args.agent_id,", 'store.episodes.find("",'),
  ),
  fault(
    "repair-reaches-every-agent",
    IN_SCOPE,
    toolFile("maintenance", "find(store.memories.of(agent_id))", 'find(store.memories.of(""))'),
  ),
  fault(
    "import-prefers-the-recorded-agent",
    IN_SCOPE,
    toolFile(
      "transfer",
      "restore(store, lines, target_agent_id);",
      '{ restore(store, lines, target_agent_id); restore(store, lines, ""); }',
    ),
  ),
  fault(
    "export-holds-every-agent",
    IN_SCOPE,
    toolFile("transfer", "...linesOf(store, args.agent_id)", '...linesOf(store, "")'),
  ),
  fault("handler-trims-the-agent", IN_SCOPE, store("row.agent_id === agent)", "row.agent_id === agent.trim())")),
  fault(
    "handler-folds-the-agent",
    IN_SCOPE,
    store("row.agent_id === agent)", "row.agent_id.toLowerCase() === agent.toLowerCase())"),
  ),

  fault(
    "classification-row-deleted",
    "every-tool-is-classified",
    classification("  lock_memory: write,\n  unlock", "  unlock"),
  ),
  fault(
    "tool-not-listed",
    "every-tool-is-classified",
    mcp("[...tools.values()].map(", "[...tools.values()].slice(1).map("),
  ),
  ...["get_contents", "archive_episode", "import_memories"].map((tool) =>
    fault(`${tool}-unguarded`, "every-tool-is-guarded", unguard(tool)),
  ),
  fault(
    "unclassified-is-allowed",
    "unclassified-is-denied",
    guard('return deny(tool, clientId, { detail: "unclassified tool" });', "return handler(sent, { principal });"),
  ),
  fault(
    "unclassified-needs-every-grant",
    "unclassified-is-denied",
    classification("TABLE[tool] : undefined", "TABLE[tool] : writeEverywhere"),
  ),
  fault(
    "classification-inherits-properties",
    "unclassified-is-denied",
    classification(
      "Object.hasOwn(TABLE, tool) ? TABLE[tool] : undefined",
      "TABLE[tool] && ((args, s) => Array.from(TABLE[tool]!(args, s)))",
    ),
  ),
  fault("writer-hinted-read-only", "read-only-hint-matches", hinting("lock_memory", "HINTS.reads")),
  fault("reader-not-hinted", "read-only-hint-matches", hinting("get_queue_status", "undefined")),
  ...["calibrate_threshold", "set_recall_precision"].map((tool) =>
    fault(`${tool}-not-annotated`, "calibration-tools-are-annotated", hinting(tool, "undefined")),
  ),

  fault("decision-cached-by-tool", "every-call-is-checked", ...cachedBy("[clientId, tool]")),
  fault("decision-cached-by-agent", "every-call-is-checked", ...cachedBy("[clientId, args.agent_id ?? tool]")),
  fault(
    "decision-cached-without-fix",
    "every-call-is-checked",
    ...cachedBy("[clientId, tool, demandsOf(args, settings).map((d) => d.agent)]"),
  ),
  fault(
    "decision-cached-across-clients",
    "principal-reaches-the-guard",
    ...cachedBy("[tool, demandsOf(args, settings)]"),
  ),

  fault(
    "grant-flipped",
    "a-grant-decides-only-its-own-calls",
    aclFile("  return permission;", '  return permission === "read" ? "read-write" : permission;'),
  ),
  fault(
    "grants-spill-into-the-next-client",
    "a-grant-decides-only-its-own-calls",
    aclFile(
      "{ grants: readGrants(row),",
      "{ grants: new Map([...readGrants(row), ...(acl.policies.size > 1 ? [...acl.policies.values()].at(-1)!.grants : [])]),",
    ),
  ),
  fault("read-write-excludes-read", "levels-are-ordered", grants(">= PERMISSIONS", "=== PERMISSIONS")),
  fault(
    "none-allows-reading",
    "levels-are-ordered",
    grants("grants.get(agent) ??", '(grants.get(agent) === "none" ? "read" : grants.get(agent)) ??'),
  ),
  fault("no-grant-allows-reading", "no-grant-means-none", grants('?? "none"', '?? "read"')),
  fault(
    "empty-grants-are-unrestricted",
    ["every-tool-is-guarded", "named-grants-never-sweep"],
    before(grants("if (agent === EVERY_AGENT)", "if (grants.size === 0) return true;")),
  ),
  fault(
    "inherited-key-is-a-grant",
    "no-grant-means-none",
    before(grants("if (agent === EVERY_AGENT)", "if (!grants.has(agent) && agent in {}) return true;")),
  ),
  fault(
    "proto-grant-is-dropped",
    "exact-beats-wildcard",
    aclFile("Object.entries(grants)", "Object.entries(Object.assign({}, grants))"),
  ),
  fault(
    "wildcard-only-for-sweeps",
    "wildcard-is-the-fallback",
    grants(LOOK_UP, 'grants.get(agent) ?? (grants.get(EVERY_AGENT) === "read-write" ? "read-write" : "none")'),
  ),
  fault(
    "wildcard-is-a-floor",
    ["exact-beats-wildcard", "decisions-follow-the-model"],
    grants(`covers(${LOOK_UP}, required)`, '[agent, "*"].some((key) => covers(grants.get(key) ?? "none", required))'),
  ),
  fault(
    "wildcard-is-a-ceiling",
    "exact-beats-wildcard",
    grants(
      `covers(${LOOK_UP}, required)`,
      `covers(${LOOK_UP}, required) && covers(grants.get("*") ?? "read-write", required)`,
    ),
  ),
  fault(
    "none-falls-through-to-the-wildcard",
    "exact-beats-wildcard",
    grants("grants.get(agent) ??", '(grants.get(agent) === "none" ? undefined : grants.get(agent)) ??'),
  ),
  fault(
    "first-matching-grant-wins",
    ["exact-beats-wildcard", "decisions-follow-the-model"],
    grants(LOOK_UP, '[...grants].find(([key]) => key === agent || key === "*")?.[1] ?? "none"'),
  ),
  fault(
    "last-matching-grant-wins",
    "exact-beats-wildcard",
    grants(LOOK_UP, '[...grants].findLast(([key]) => key === agent || key === "*")?.[1] ?? "none"'),
  ),
  fault("agent-matched-by-prefix", EXACT, matchingAgents("agent.startsWith(key)")),
  fault("agent-matched-by-abbreviation", EXACT, matchingAgents("key.startsWith(agent)")),
  fault("agent-case-folded", EXACT, matchingAgents("key.toLowerCase() === agent.toLowerCase()")),
  fault("agent-trimmed", EXACT, matchingAgents("key === agent.trim()")),
  fault("agent-normalised", EXACT, matchingAgents("key === agent.normalize()")),
  fault("agent-matched-as-a-glob", EXACT, matchingAgents('key.endsWith("*") && agent.startsWith(key.slice(0, -1))')),
  fault(
    "agent-matched-as-a-regular-expression",
    EXACT,
    matchingAgents('/^[\\w.]+$/.test(key) && new RegExp("^" + key + "$").test(agent)'),
  ),
  fault("own-name-is-granted", "no-grant-means-none", skipWhen("args.agent_id === clientId")),

  fault("sweep-ignores-exceptions", [MINIMUM, GLOBAL], grants(EVERY_ROW, "[grants.get(EVERY_AGENT)!].every(")),
  fault(
    "sweep-ignores-read-exceptions",
    MINIMUM,
    grants(
      EVERY_ROW,
      '[...grants].filter(([key, held]) => key === "*" || held === "none").map(([, held]) => held).every(',
    ),
  ),
  fault(
    "sweep-ignores-none-exceptions",
    MINIMUM,
    grants(
      EVERY_ROW,
      '[...grants].filter(([key, held]) => key === "*" || held !== "none").map(([, held]) => held).every(',
    ),
  ),
  fault("sweep-skips-the-last-of-many", MINIMUM, grants(EVERY_ROW, "[...grants.values()].slice(0, 3).every(")),
  fault("sweep-takes-the-maximum", MINIMUM, grants(EVERY_ROW, "[...grants.values()].some(")),
  fault(
    "sweep-refuses-any-exception",
    MINIMUM,
    grants("grants.has(EVERY_AGENT) &&", "grants.has(EVERY_AGENT) && grants.size === 1 &&"),
  ),
  fault("named-grants-add-up", "named-grants-never-sweep", grants("grants.has(EVERY_AGENT) &&", "grants.size > 0 &&")),
  fault(
    "empty-grants-sweep",
    "named-grants-never-sweep",
    grants("grants.has(EVERY_AGENT) &&", "(grants.has(EVERY_AGENT) || grants.size === 0) &&"),
  ),

  ...[
    ["export_memories", "agent_id"],
    ["import_memories", "target_agent_id"],
  ].map(([tool = "", argument]) =>
    fault(
      `${tool}-never-escalates`,
      UNCONFINED,
      reclassify(tool, `fileAccess("${argument}")`, `(args) => [demand(args, "${argument}", "read-write")]`),
    ),
  ),
  fault(
    "escalation-needs-only-read",
    UNCONFINED,
    classification(
      ": writeEverywhere(args, settings)",
      ': [demand(args, argument, "read-write"), { agent: "*", required: "read" }]',
    ),
  ),
  fault(
    "empty-export-dir-counts-as-set",
    UNCONFINED,
    settings("env.CPERSONA_EXPORT_DIR || undefined", "env.CPERSONA_EXPORT_DIR"),
    classification("settings.exportDir ?", "settings.exportDir !== undefined ?"),
  ),
  fault(
    "only-grant-fills-the-scope",
    "named-grants-never-sweep",
    guard(
      "withAlias(sent, alias) : sent;",
      "withAlias(sent, alias) : { ...(policy?.grants.size === 1 && { agent_id: [...policy.grants.keys()][0] }), ...sent };",
    ),
  ),
  fault(
    "unlisted-repairs-demand-every-agent",
    "fix-needs-read-write",
    reclassify(
      "check_health",
      "readOrRepair",
      "(args, s) => (args.fix && !args.checks ? writeEverywhere : readOrRepair)(args, s)",
    ),
  ),
  fault(
    "merge-escalates-too",
    UNCONFINED,
    reclassify("merge_memories", "merge", "(args, s) => (s.exportDir ? merge : writeEverywhere)(args, s)"),
  ),
  fault(
    "always-escalates",
    "export-dir-restores-the-scope",
    classification(ESCALATION, "writeEverywhere(args, settings)"),
  ),
  fault(
    "export-dir-lifts-the-demand",
    "export-dir-restores-the-scope",
    classification('? [demand(args, argument, "read-write")] :', "? [] :"),
  ),
];
