/** What CPersona has beyond the design's table: the tools of 2.6, and more kinds of record for the isolation model. */
import type { AclRecord, AclTool } from "../../adapter/target/acl.ts";

type Step = AclRecord["setup"][number];
type Arguments = NonNullable<Step["arguments"]>;

const AGENT = { agent_id: "{agent}" };
const A_MEMORY: Step = { tool: "store", arguments: { ...AGENT, message: { content: "{canary}" } }, id: "id" };

function declaring(subject: string, object: string): Arguments {
  return { associations: { relations: [{ subject, predicate: "concerns", object }] } };
}

function declare(args: Arguments): Step {
  return { tool: "declare_associations", arguments: { ...AGENT, ...args } };
}

const ROWS: AclTool[] = [
  { name: "reconstruct", needs: { agent_id: "read" }, setup: [A_MEMORY], arguments: { query: "" }, shows: "{canary}" },
  {
    name: "traverse",
    needs: { agent_id: "read" },
    setup: [declare(declaring("harbour", "{canary}"))],
    arguments: { entity: "harbour" },
    shows: "{canary}",
  },
  {
    name: "declare_associations",
    needs: { agent_id: "read-write" },
    arguments: declaring("harbour", "what the call under test named"),
    witness: [
      {
        tool: "traverse",
        arguments: { ...AGENT, entity: "harbour" },
        fields: ["name", "aliases", "predicate", "mentions"],
      },
    ],
  },
  {
    name: "organize_folders",
    needs: { agent_id: "read-write" },
    setup: [A_MEMORY],
    arguments: {
      operations: [
        { op: "create", path: ["harbour"] },
        { op: "file", ref: "mem:{id}", path: ["harbour"] },
      ],
    },
    effectMayHide: true,
  },
  { name: "get_session_findings", needs: { "*": "read" }, shows: "findings" },
  // `apply` installs software, and `refresh` asks the package index.
  { name: "check_update", needs: { "*": "read" }, fixed: ["apply", "refresh"], shows: "running" },
];

export const LATER_TOOLS: AclTool[] = ROWS.map((row) => ({ ...row, optional: true }));

function memory(content: string, more: Arguments = {}): Arguments {
  return { _type: "memory", ...AGENT, content, ...more };
}

/** What `store` would have cleaned, so that each health check has something of each owner's to report and repair. */
const DAMAGED: Arguments[] = [
  memory("[Memory from yesterday] {canary} annotated"),
  memory("<@12345> {canary} mentioned"),
  memory("[{word}] {canary} from a speaker", { source: { type: "User", id: "", name: "" } }),
  memory("{canary} with an old source", { source: { type: "assistant", id: "{word}" } }),
  memory("{canary} with no source", { source: {} }),
  memory("{canary} with no time", { timestamp: "{word}" }),
  memory("{canary} from the future", { timestamp: "2998-01-01T00:00:00+00:00" }),
  memory("{canary} in local time", { timestamp: "2001-01-01T09:00:00+09:00", created_at: "2001-01-01 00:00:00" }),
  memory("{canary} in no time zone", { timestamp: "2001-01-01 00:00:00" }),
  memory("{canary} cafe\u0301", { project_id: "{word}-a" }),
  memory("{canary} in a respelt project", { project_id: "{word}_A" }),
  memory("{canary} through a bridge", { channel: "discord", metadata: { session_id: "987654321:{word}" } }),
  memory("{canary} with no session", { channel: "discord" }),
  memory("{canary} with a vector", { embedding_b64: Buffer.alloc(32, 0x3e).toString("base64") }),
  memory("{canary} from a bridge's user", { source: { type: "User", id: "discord:{agent}", name: "{agent}" } }),
  memory(" "),
  // Some ways through a search open only for an agent with 50 records.
  ...Array.from({ length: 16 }, (_, row) => memory(`{word} filler ${row}`)),
  {
    _type: "episode",
    ...AGENT,
    summary: "{canary} long ago",
    keywords: "{word}",
    start_time: "1999-01-01T00:00:00+00:00",
    end_time: "1999-01-02T00:00:00+00:00",
  },
  {
    _type: "episode",
    ...AGENT,
    summary: "{canary} cafe\u0301",
    start_time: "2998-01-01T00:00:00+00:00",
    end_time: "2001-01-01T09:00:00+09:00",
  },
  {
    _type: "profile",
    ...AGENT,
    user_id: "{shared}",
    content: "{canary} of one user",
    updated_at: "2001-01-01 00:00:00",
  },
];

/** With a mention and a relation on each memory and episode, so that many IDs have something that hangs on them. */
function mentioned(rows: Arguments[]): Arguments[] {
  const entities = ["everywhere", "elsewhere"].map((name, id) => ({
    _type: "entity",
    id: id + 1,
    ...AGENT,
    name: `{word} ${name}`,
  }));
  const hanging = rows.flatMap(({ _type }, id): Arguments[] => {
    const ref = `${_type === "memory" ? "mem" : "ep"}:${id + 1}`;
    const ends = { subject_kind: "entity", subject_id: 1, object_kind: "entity", object_id: 2 };
    const relation = { _type: "relation", id: id + 1, ...AGENT, ...ends, predicate: `link ${id}`, anchor_ref: ref };
    return _type === "profile" ? [] : [{ _type: "mention", entity: 1, ref }, relation];
  });
  return [...rows.map((row, id) => ({ ...row, id: id + 1 })), ...entities, ...hanging];
}

/** Conversations that begin together, and end apart. */
const DATED: AclRecord[] = ["02", "03"].map((day) => {
  const history = ["01", day].map((each) => ({ content: "{word}", timestamp: `2001-01-${each}T00:00:00+00:00` }));
  return {
    setup: [
      { tool: "archive_episode", arguments: { ...AGENT, summary: `{canary} until ${day}`, history }, id: "episode_id" },
    ],
  };
});

export const CPERSONA_RECORDS: AclRecord[] = [
  ...DATED,
  {
    input: mentioned(DAMAGED),
    setup: [{ tool: "import_memories", arguments: { input_path: "{input}", target_agent_id: "{agent}" } }],
  },
  { setup: [{ tool: "set_recall_precision", arguments: { ...AGENT, precision: "lenient" } }] },
  // Past the length at which a reply gives a preview or an excerpt.
  {
    setup: [
      { tool: "store", arguments: { ...AGENT, message: { content: "{canary} at length. ".repeat(40) } }, id: "id" },
    ],
  },
  {
    setup: [
      A_MEMORY,
      declare({
        anchor_ref: "mem:{id}",
        associations: {
          entities: [
            { name: "{shared} of {word}", aliases: ["arbou"] },
            { name: "{shared}", aliases: ["{word} alias", "{shared} alias"] },
            // No record holds this name, so a search for it goes on with its alias.
            { name: "nowhere", aliases: ["ha"] },
            { name: "{word} place", aliases: ["{agent}"] },
            { name: "{shared} beyond" },
          ],
          relations: [
            { subject: "{shared}", predicate: "{word}", object: "{word} place" },
            { subject: "{word} place", predicate: "{shared}", object: "{shared} beyond" },
            ...["{shared}", "{word} place", "{shared} beyond", "{shared} of {word}", "nowhere", "{word} far"].map(
              (object) => ({
                subject: "mem:{id}",
                predicate: "supports",
                object,
              }),
            ),
          ],
        },
      }),
      { tool: "archive_episode", arguments: { ...AGENT, summary: "{canary} unsearched" }, id: "episode_id" },
      declare({
        anchor_ref: "ep:{id}",
        associations: {
          entities: [{ name: "{word} episode" }],
          relations: ["{word} place", "{shared}"].map((subject) => ({
            subject,
            predicate: "concerns",
            object: "{word} episode",
          })),
        },
      }),
    ],
  },
];
