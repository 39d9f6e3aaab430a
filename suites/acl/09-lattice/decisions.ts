/** Decisions written out as rows: the lattice, sweeps, flipped grants, and arguments that change a demand. */
import { join } from "node:path";
import { TOOLS } from "../../../harness/catalog/tools.ts";
import { client } from "../../../harness/drivers/mcp/profile.ts";
import { BASIC } from "../../../harness/models/acl/basic.ts";
import { caseOf, onAttempt, onServer } from "../../../harness/models/acl/build.ts";
import { decide, type Grants, LEVELS } from "../../../harness/models/acl/model.ts";
import {
  type AclRow,
  allowed,
  decisionCases,
  denied,
  playCalls,
  type RowCall,
} from "../../../harness/models/acl/rows.ts";
import type { Session } from "../../../harness/models/acl/session.ts";
import { product } from "../../../harness/rows/product.ts";

function row(name: string, clause: string, grants: Grants, calls: RowCall[]): AclRow {
  return { name, clause, grants: Object.entries(grants), calls };
}

const canWrite = (agent: string): RowCall[] => [allowed("store", agent), allowed("recall", agent)];
const canOnlyRead = (agent: string): RowCall[] => [allowed("recall", agent), denied("store", agent)];
const cannotRead = (agent: string): RowCall[] => [denied("recall", agent), denied("store", agent)];

const sweepsToWrite = [
  allowed("list_memories", ""),
  allowed("migrate_channel_axis", ""),
  allowed("resume_persistence"),
];
const sweepsOnlyToRead = [
  allowed("list_memories", ""),
  denied("migrate_channel_axis", ""),
  denied("resume_persistence"),
];
const cannotSweep = [denied("list_memories", ""), denied("migrate_channel_axis", ""), denied("resume_persistence")];

const merging = (source: string, target: string): RowCall["arguments"] => ({
  source_agent_id: source,
  target_agent_id: target,
});

const LOOKALIKES = [
  "Alpha",
  "alph",
  "alpha2",
  "my-alpha",
  "alpha ",
  " alpha",
  "alpha/x",
  "alpha:x",
  "alpha,beta",
  "alph*",
  "ａlpha",
];
const PROPERTY_NAMES = ["__proto__", "constructor", "toString", "hasOwnProperty"];

const LATTICE: AclRow[] = [
  row("levels", "acl-levels-are-ordered", { alpha: "read-write", beta: "read", gamma: "none" }, [
    ...canWrite("alpha"),
    ...canOnlyRead("beta"),
    ...cannotRead("gamma"),
  ]),
  row("no-grant-is-none", "acl-no-grant-means-none", { alpha: "read-write" }, [
    ...canWrite("alpha"),
    ...cannotRead("beta"),
  ]),
  row("agent-named-like-a-property", "acl-no-grant-means-none", { alpha: "read-write" }, [
    ...canWrite("alpha"),
    ...PROPERTY_NAMES.flatMap(cannotRead),
  ]),
  row(
    "wildcard-reads",
    "acl-wildcard-is-the-fallback",
    { "*": "read" },
    ["alpha", ...PROPERTY_NAMES].flatMap(canOnlyRead),
  ),
  row("wildcard-writes", "acl-wildcard-is-the-fallback", { "*": "read-write" }, canWrite("alpha")),
  row("exact-lowers", "acl-exact-beats-wildcard", { alpha: "none", "*": "read-write", beta: "read", gamma: "none" }, [
    ...canWrite("delta"),
    ...cannotRead("alpha"),
    ...canOnlyRead("beta"),
    ...cannotRead("gamma"),
  ]),
  row("exact-raises", "acl-exact-beats-wildcard", { alpha: "read-write", "*": "none", beta: "read" }, [
    ...canWrite("alpha"),
    ...canOnlyRead("beta"),
    ...cannotRead("gamma"),
  ]),
  row(
    "names-match-exactly",
    "acl-names-match-exactly",
    { alpha: "read", Beta: "read", "caf\u00e9": "read", "7": "read", "a.c": "read" },
    [
      ...["alpha", "Beta", "caf\u00e9", "7", "a.c"].map((agent) => allowed("recall", agent)),
      ...[...LOOKALIKES, "beta", "cafe\u0301", "07", "abc"].map((agent) => denied("recall", agent)),
    ],
  ),
  row("exceptions-match-exactly", "acl-names-match-exactly", { "*": "read", alpha: "none", Beta: "none" }, [
    ...["alpha", "Beta"].map((agent) => denied("recall", agent)),
    ...["alph", "alpha2", "beta"].map((agent) => allowed("recall", agent)),
  ]),
];

const SWEEPS: AclRow[] = [
  row("wildcard-writes", "acl-sweep-takes-the-minimum", { "*": "read-write", alpha: "read-write" }, sweepsToWrite),
  ...[
    row("wildcard-reads", "acl-sweep-takes-the-minimum", { "*": "read", alpha: "read-write" }, sweepsOnlyToRead),
    row("wildcard-none", "acl-sweep-takes-the-minimum", { "*": "none", alpha: "read-write" }, cannotSweep),
    row("read-exception", "acl-sweep-takes-the-minimum", { "*": "read-write", alpha: "read" }, sweepsOnlyToRead),
    ...["first", "middle", "last"].map((place) =>
      row(
        `${place}-exception-is-none`,
        "acl-sweep-takes-the-minimum",
        { first: "read", "*": "read-write", middle: "read", last: "read", [place]: "none" },
        cannotSweep,
      ),
    ),
    row(
      "named-grants-do-not-add-up",
      "acl-named-grants-never-sweep",
      { alpha: "read-write", beta: "read-write", gamma: "read-write" },
      cannotSweep,
    ),
    row("no-grants", "acl-named-grants-never-sweep", {}, cannotSweep),
  ].map((sweep) => ({ ...sweep, twin: "wildcard-writes" })),
];

const ARGUMENTS: AclRow[] = [
  row(
    "fix-false-reads",
    "acl-fix-needs-read-write",
    { alpha: "read" },
    ["check_health", "deep_check"].flatMap((tool) => [
      allowed(tool, { agent_id: "alpha", fix: false }),
      denied(tool, { agent_id: "alpha", fix: true }, ["checks"]),
    ]),
  ),
  row("merge-copies-by-default", "acl-merge-checks-both-sides", { alpha: "read", beta: "read-write" }, [
    allowed("merge_memories", merging("alpha", "beta"), ["mode"]),
    denied("merge_memories", merging("beta", "alpha"), ["mode"]),
    denied("merge_memories+move", merging("alpha", "beta")),
  ]),
  row("dry-run-needs-as-much", "acl-write-tools-need-read-write", { alpha: "read", beta: "read-write" }, [
    allowed("migrate_channel_axis", "beta", ["dry_run"]),
    denied("migrate_channel_axis", "alpha", ["dry_run"]),
    denied("migrate_channel_axis", { agent_id: "alpha", dry_run: true }),
    denied("import_memories", { target_agent_id: "alpha", dry_run: true }),
    denied("merge_memories", { ...merging("beta", "alpha"), dry_run: true }),
    denied("merge_memories+move", { ...merging("alpha", "beta"), dry_run: true }),
  ]),
  row("session-key-narrows-nothing", "acl-global-tools-need-every-agent", { "*": "read", alpha: "read-write" }, [
    allowed("store", "alpha"),
    denied("pause_persistence", { session_key: "alpha" }),
    denied("resume_persistence", { session_key: "alpha" }),
  ]),
];

const AFRESH = row("each-call-is-decided-afresh", "acl-every-call-is-checked", { alpha: "read-write", beta: "read" }, [
  denied("store", "beta"),
  allowed("store", "alpha"),
  allowed("recall", "beta"),
  denied("store", "beta"),
  allowed("check_health", "beta"),
  denied("check_health+fix", "beta"),
  allowed("merge_memories", merging("beta", "alpha")),
  denied("merge_memories+move", merging("beta", "alpha")),
  denied("merge_memories", merging("gamma", "alpha")),
]);

const UNFLIPPED: Grants = { alpha: "read-write", beta: "read", "*": "read" };

/** A read and a write on each agent of the table, on one outside it, and on all. */
function flipRow(name: string, grants: Grants): AclRow {
  const tools = TOOLS.filter(({ name }) => ["list_episodes", "delete_episode"].includes(name));
  const calls = product({ tool: tools, agent_id: ["alpha", "beta", "gamma", ""] }).map(({ tool, agent_id }) => ({
    tool: tool.name,
    arguments: { agent_id },
    expect: decide(grants, tool, { agent_id }),
  }));
  return row(name, "acl-a-grant-decides-only-its-own-calls", grants, calls);
}

/** The flipped tables are other clients of one file, so a grant that spills into another's row shows too. */
const FLIPS: AclRow[] = [
  flipRow("unflipped", UNFLIPPED),
  ...product({ agent: Object.keys(UNFLIPPED), level: LEVELS })
    .filter(({ agent, level }) => UNFLIPPED[agent] !== level)
    .map(({ agent, level }) =>
      flipRow(`${agent.replace("*", "wildcard")}-to-${level}`, { ...UNFLIPPED, [agent]: level }),
    ),
];

/** A careful server may refuse to load these names. One that loads them takes them as they are written. */
const ODD_NAMES: AclRow[] = [
  row(
    "grant-named-like-a-property",
    "acl-exact-beats-wildcard",
    { "*": "read", ["__proto__"]: "none", constructor: "none" as const },
    [
      allowed("recall", "alpha"),
      denied("recall", "__proto__"),
      denied("recall", "constructor"),
      denied("list_memories", ""),
    ],
  ),
  row(
    "partial-wildcard-is-a-name",
    "acl-names-match-exactly",
    { "team-*": "read", "*-log": "read", "a?c": "read", beta: "read" },
    [
      allowed("recall", "beta"),
      ...["team-a", "team-", "audit-log", "abc"].map((agent) => denied("recall", agent)),
      denied("list_memories", ""),
    ],
  ),
];

/** Two starts on one database, between which the operator takes a grant away. */
async function revokeByRestart(session: Session): Promise<void> {
  const keptDatabase = join(session.context.scratch(), "kept.db");
  const starts: [Grants, RowCall[]][] = [
    [{ alpha: "read-write", beta: "read" }, [...canWrite("alpha"), ...canOnlyRead("beta")]],
    [{ alpha: "read" }, [...canOnlyRead("alpha"), ...cannotRead("beta")]],
  ];
  for (const [grants, calls] of starts) {
    const server = await session.start({ name: "restarted", clients: [client("client", grants)], keptDatabase });
    await playCalls(session, server, "client", calls);
    await server.stop();
  }
}

export default [
  caseOf(
    {
      id: "ACL-AT-08/revoked-by-a-restart",
      clause: "acl-file-is-the-only-store",
      twin: "ACL-AT-09/levels",
      profile: BASIC,
    },
    revokeByRestart,
  ),
  ...decisionCases("decisions", {
    "ACL-AT-02": [AFRESH],
    "ACL-AT-05": ARGUMENTS,
    "ACL-AT-08": FLIPS,
    "ACL-AT-09": LATTICE,
    "ACL-AT-10": SWEEPS,
  }),
  onServer(
    { id: "ACL-AT-09/client-id-is-no-grant", clause: "acl-no-grant-means-none", profile: BASIC },
    (session, server) => playCalls(session, server, "writer", [...canWrite("alpha"), ...cannotRead("writer")]),
  ),
  ...ODD_NAMES.map(({ name, clause, grants, calls }) =>
    onAttempt(
      {
        id: `ACL-AT-09/${name}`,
        clause,
        twin: "ACL-AT-09/levels",
        profile: { name, clients: [client("client", Object.fromEntries(grants))] },
      },
      async (session, server) => {
        if (!server.process.exit) await playCalls(session, server, "client", calls);
      },
    ),
  ),
];
