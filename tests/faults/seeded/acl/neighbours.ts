/** An allowed write reaches the rows that lie beside the caller's, or the agents that its file names. */

import { before, fault, store, toolFile } from "../../../acl/patches.ts";
import type { Edit } from "../../patch.ts";

const CONFINED = "call-stays-in-its-scope";

const onRemoval = (code: string): Edit => before(store("return rows.length;", code));
const onImport = (code: string): Edit =>
  before(toolFile("transfer", "if (!dry_run) restore(store, lines, target_agent_id);", `if (!dry_run) { ${code} }`));

/** The lines from this place on go to the agents that they record. */
const losesTargetAt = (place: string): Edit =>
  onImport(`const place = ${place}; if (place > 0) restore(store, lines.splice(place), "");`);

const keeps = (field: string): Edit =>
  before(toolFile("transfer", "  channel: z.string()", `${field}: z.any().optional(),`));

export default [
  fault(
    "batch-frees-as-many-ids-as-it-has-rows",
    CONFINED,
    onRemoval("if (rows.at(-1)?.id === this.#lastId) this.#lastId -= rows.length;"),
  ),
  fault(
    "episodes-are-removed-as-a-range",
    CONFINED,
    onRemoval(`if (rows.length > 1 && "summary" in (rows[0] as T))
      for (let id = (rows[0] as T).id; id < (rows.at(-1) as T).id; id++) this.#rows.delete(id);`),
  ),
  fault(
    "move-removes-a-range",
    CONFINED,
    before(
      toolFile(
        "transfer",
        'if (!dry_run && mode === "move")',
        `const ids = store.episodes.of(source_agent_id).map(({ id }) => id);
         if (!dry_run && mode === "move")
           store.episodes.remove(store.episodes.of("").filter(({ id }) => id > Math.min(...ids) && id < Math.max(...ids)));`,
      ),
    ),
  ),
  fault(
    "freed-episode-id-stays-with-its-owner",
    CONFINED,
    before(store("#lastId = 0;", "readonly #former = new Map<number, string>();")),
    onRemoval(`const [row] = rows;
      if (rows.length === 1 && row && "summary" in row && row.id === this.#lastId) this.#former.set(this.#lastId--, row.agent_id);`),
    before(store("return this.of(agent).find(", "if (this.#former.get(id) === agent) return this.#rows.get(id);")),
  ),
  fault(
    "import-loses-its-target-at-a-second-header",
    CONFINED,
    losesTargetAt('lines.findIndex(({ _type }, index) => index > 0 && _type === "header")'),
  ),
  fault("import-loses-its-target-after-a-batch", CONFINED, losesTargetAt("lines.length > 100 ? 100 : 0")),
  fault(
    "import-retargets-only-its-first-agent",
    CONFINED,
    losesTargetAt("lines.findIndex(({ agent_id }) => agent_id !== lines[0]?.agent_id)"),
  ),
  fault(
    "import-replaces-the-agent-of-its-header",
    CONFINED,
    onImport(`for (const { _type, agent_id } of lines)
      if (_type === "header" && agent_id && agent_id !== target_agent_id) store.profiles.delete(agent_id);`),
  ),
  fault(
    "import-leaves-a-profile-with-its-agent",
    CONFINED,
    onImport('restore(store, lines.filter(({ _type }) => _type === "profile"), "");'),
  ),
  fault(
    "import-updates-the-row-of-its-id",
    CONFINED,
    keeps("id"),
    onImport(`for (const line of lines as any[]) {
      const row = line._type === "memory" && store.memories.find(line.agent_id, line.id);
      if (row) row.content = line.content;
    }`),
  ),
  fault(
    "import-locks-the-original",
    CONFINED,
    keeps("locked"),
    onImport(`for (const line of lines as any[])
      for (const row of line.locked ? store.memories.of(line.agent_id) : []) if (row.content === line.content) row.locked = true;`),
  ),
];
