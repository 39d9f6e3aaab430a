/** A space, a row or a record is taken for another's, or a read leaves a value behind. */
import { before, fault, guard, store, subjects, toolFile } from "../../../acl/patches.ts";

const APART = "subject-stays-in-its-space";
const NO_ROW = "no-row-has-no-grants";
const CONFINED = "call-stays-in-its-scope";

const aliasFrom = (text: string) => subjects("JSON.stringify([clientId, subject])", text);
const orRowOf = (id: string) =>
  guard("const policy = policies.get(clientId);", `const policy = policies.get(clientId) ?? policies.get(${id});`);

export default [
  fault("alias-runs-client-and-subject-together", APART, aliasFrom("clientId + subject")),
  fault("alias-joins-with-a-colon", APART, aliasFrom('[subject, clientId].join(":")')),
  fault("row-found-by-the-last-part-of-an-id", NO_ROW, orRowOf('clientId.split(":").at(-1) ?? ""')),
  fault(
    "moved-record-answers-to-its-first-owner",
    CONFINED,
    store(
      "this.of(agent).find((row) => row.id === id)",
      'this.of("").find((row) => row.id === id && ["", row.agent_id, (row as any).first].includes(agent))',
    ),
    before(
      toolFile(
        "transfer",
        "if (!dry_run) restore(store, linesOf(store, source_agent_id), target_agent_id);",
        `if (!dry_run && mode === "move")
          for (const row of store.memories.of(source_agent_id)) Object.assign(row, { first: row.agent_id, agent_id: target_agent_id });`,
      ),
    ),
  ),
  fault(
    "recall-saves-the-default-precision",
    CONFINED,
    before(
      toolFile(
        "reading",
        "const found = store.memories.of(agent_id)",
        'if (!store.precisions.has(agent_id)) store.precisions.set(agent_id, "balanced");',
      ),
    ),
  ),
];
