/** One call, argument or row of the file takes on something that belongs to another. */
import { aclFile, before, classification, fault, guard, toolFile } from "../../../acl/patches.ts";

const POLICY = "acl.policies.set(clientId, { grants: readGrants(row), perSubject: readPerSubject(row) });";
const SCOPE = "const value = args[argument];";
const MERGE = "if (!dry_run) restore(store, linesOf(store, source_agent_id), target_agent_id);";
const IMPORT = "if (!dry_run) restore(store, lines, target_agent_id);";
const STAGE = before(toolFile("transfer", "const dryRun =", "let pending: Line[] = [];"));

const CONFINED = "call-stays-in-its-scope";

/** Runs `change` on the new `policy` and an `earlier` one with the same grants. */
function withEqualRow(change: string): string {
  return `const policy = { grants: readGrants(row), perSubject: readPerSubject(row) };
    for (const earlier of acl.policies.values()) if (String([...earlier.grants]) === String([...policy.grants])) ${change};
    acl.policies.set(clientId, policy);`;
}

export default [
  fault(
    "previewed-merge-joins-the-next-import",
    CONFINED,
    STAGE,
    before(toolFile("transfer", MERGE, "pending = dry_run ? linesOf(store, source_agent_id) : [];")),
    toolFile("transfer", IMPORT, "if (!dry_run) restore(store, [...pending.splice(0), ...lines], target_agent_id);"),
  ),
  fault(
    "previewed-import-is-finished-by-the-next",
    CONFINED,
    STAGE,
    toolFile(
      "transfer",
      IMPORT,
      `pending.push(...lines.map((line) => ({ ...line, agent_id: target_agent_id || line.agent_id })));
       if (!dry_run) restore(store, pending.splice(0), "");`,
    ),
  ),
  fault(
    "empty-scope-borrows-the-source",
    "no-name-demands-every-agent",
    classification(SCOPE, 'const value = args[argument] === "" ? args.source_agent_id : args[argument];'),
  ),
  fault(
    "handler-prefers-a-stray-target",
    CONFINED,
    guard("await handler(args,", "await handler({ ...args, agent_id: args.target_agent_id ?? args.agent_id },"),
  ),
  fault(
    "later-equal-row-clears-per-subject",
    "subject-stays-in-its-space",
    aclFile(POLICY, withEqualRow("earlier.perSubject &&= policy.perSubject")),
  ),
  fault(
    "earlier-equal-row-clears-per-subject",
    "subject-stays-in-its-space",
    aclFile(POLICY, withEqualRow("policy.perSubject &&= earlier.perSubject")),
  ),
  fault(
    "equal-row-inherits-per-subject",
    "boundary-only-restricts",
    aclFile(POLICY, withEqualRow("policy.perSubject ||= earlier.perSubject")),
  ),
];
