/** A host call costs the same whatever was called before it, at the same place in the source or at another. */
import type { Resource } from "../../../adapter/names.ts";
import { hostError } from "../../../fakes/host.ts";
import { mount } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { block, cases, completed, type Grants, product, type Run } from "../../../harness/rows/index.ts";
import { consumed } from "../../../harness/rows/ledger.ts";

const COUNTERS: Resource[] = ["HostCalls", "HostRequestBytes", "HostResponseBytes", "OutputCalls", "OutputBytes"];
const [SHORT, LONG] = ["s", "a_longer_name"];
const NAMED = { [SHORT]: "1", [LONG]: "a longer text" };

const CALLS = ["print(v)", "env(v)", "echo(v)", "read_file(v)", "file_size(v)", 'write_file("new", v)', "list_dir(v)"];

const GRANT: Grants = { stdout: true, env: NAMED, functions: ["echo"], mounts: { default: mount(undefined, NAMED) } };
const FAILING = ["stdout.write", "function.call", "dir.openFile", "dir.metadata"] as const;

const HOSTS: Record<string, Omit<Run, "script">> = {
  granted: { grant: GRANT },
  denied: { grant: {} },
  failing: { grant: GRANT, inject: FAILING.map((method) => ({ method, reply: hostError("down") })) },
};

async function addsUp(session: Session, call: string, host: Omit<Run, "script">): Promise<void> {
  await session.build({ register: [{ name: "echo", returns: "arguments" }] });
  const scriptOf = (values: string[]): string => block(`for v in ${JSON.stringify(values)}`, tried(call));
  const usageOf = async (value: string): Promise<(resource: Resource) => bigint> => {
    const seen = await session.run({ ...host, script: scriptOf([value]) });
    session.given(seen, { outcome: completed, usage: { HostCalls: { least: 1 } } });
    return (resource) => (seen.usage ? consumed(seen.usage, resource) : 0n);
  };
  const [short, long] = [await usageOf(SHORT), await usageOf(LONG)];
  const usage = Object.fromEntries(COUNTERS.map((name) => [name, `${2n * (short(name) + long(name))}`]));
  const together = await session.run({ ...host, script: scriptOf([SHORT, LONG, LONG, SHORT]) });
  session.expect(together, { outcome: completed, usage });
}

export default cases("TM-AT-05", [
  everyCellOnce({ name: "host-calls/add-up", clause: "host-calls-boundary" }, () =>
    product({ call: CALLS, host: Object.entries(HOSTS) }).map(
      ({ call, host: [state, host] }): Cell => [`${call}, ${state}`, (session) => addsUp(session, call, host)],
    ),
  ),
]);
