/** A merge leaves two agents with one value, which a later write changes in place. */

import { before, fault, toolFile } from "../../../acl/patches.ts";
import type { Edit } from "../../patch.ts";

const CONFINED = "call-stays-in-its-scope";

/** Each merge records its source and target in `store.merges`. */
const RECORDED: Edit = before(
  toolFile(
    "transfer",
    'if (!dry_run && mode === "move")',
    "if (!dry_run) ((store as any).merges ??= []).push([source_agent_id, target_agent_id, mode]);",
  ),
);

const sourcesOf = (agent: string): string =>
  `((store as any).merges ?? []).filter((m: string[]) => m[1] === ${agent} && m[2] === "copy").map((m: string[]) => m[0])`;
const heirsOf = (agent: string): string =>
  `((store as any).merges ?? []).filter((m: string[]) => m[0] === ${agent}).map((m: string[]) => m[1])`;

const precisionReaches = (agents: string): Edit =>
  before(
    toolFile(
      "maintenance",
      "store.precisions.set(args.agent_id, args.precision);",
      `if (store.precisions.has(args.agent_id)) for (const other of ${agents}) store.precisions.set(other, args.precision);`,
    ),
  );

/** Only a target with no setting of its own takes the source's. */
const COPIES_PRECISION: Edit = before(
  toolFile(
    "transfer",
    "if (!dry_run) restore(store, linesOf(",
    `const inherited = store.precisions.get(source_agent_id);
     if (!dry_run && inherited && !store.precisions.has(target_agent_id)) {
       store.precisions.set(target_agent_id, inherited);
       ((store as any).merges ??= []).push([source_agent_id, target_agent_id, mode]);
     }`,
  ),
);

const lockReaches = (agents: string): Edit =>
  before(
    toolFile(
      "writing",
      "memory.locked = locked;",
      `for (const other of ${agents})
         for (const twin of store.memories.of(other)) if (twin.content === memory.content) twin.locked = locked;`,
    ),
  );

export default [
  fault(
    "copied-precision-changes-the-original",
    CONFINED,
    COPIES_PRECISION,
    precisionReaches(sourcesOf("args.agent_id")),
  ),
  fault(
    "copied-precision-follows-the-original",
    CONFINED,
    COPIES_PRECISION,
    precisionReaches(heirsOf("args.agent_id")),
  ),
  fault("lock-on-a-copy-locks-the-original", CONFINED, RECORDED, lockReaches(sourcesOf("agent_id"))),
  fault("lock-on-an-original-locks-the-copy", CONFINED, RECORDED, lockReaches(heirsOf("agent_id"))),
];
