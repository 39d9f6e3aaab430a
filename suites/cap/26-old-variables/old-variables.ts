/** CAP-AT-26, as a host sees it: the variables of the legacy profile mean nothing to the library. */
import { CANARY } from "../../../harness/canaries.ts";
import {
  EVERY_GRANT,
  FILE_OPERATIONS,
  LOOKUP,
  operationNamed,
  uncaughtDenial,
} from "../../../harness/catalog/operations.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, type Entry, lines, product } from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

/** Under the legacy profile the first would allow none of what the cases grant, and the second all that they do not. */
const SETTINGS = {
  narrow: { TSUMUGI_SANDBOX: CANARY.folder, TSUMUGI_ENV_ALLOW: "OTHER" },
  wide: { TSUMUGI_SANDBOX: ".", TSUMUGI_ENV_ALLOW: "*" },
};

async function setVariables(session: Session, variables: Record<string, string>): Promise<void> {
  session.notes["variables of the process"] = JSON.stringify(variables);
  for (const [key, value] of Object.entries(variables)) await session.step("setProcessEnv", { key, value });
}

const operations = product({
  operation: [operationNamed("env"), ...FILE_OPERATIONS],
  setting: Object.entries(SETTINGS),
}).map(
  ({ operation, setting: [name, variables] }): Entry => ({
    name: `in-a-host/${name}/${operation.name}`,
    clause: "core-ignores-the-old-variables",
    twin: grantedCase(operation),
    async play(session) {
      const { grant, statement, call, stdout, calls, files } = operation;
      await setVariables(session, variables);
      await session.build();
      const granted = await session.run({ script: statement, grant: { ...grant, stdout: true } });
      session.expect(granted, { outcome: completed, stdout, calls, files });
      session.expect(await session.run({ script: call }), { outcome: uncaughtDenial(operation), calls: [] });
    },
  }),
);

async function keepsTheId(session: Session): Promise<void> {
  await session.build({ register: [LOOKUP] });
  const ids = async (): Promise<string[]> => {
    const full = await session.step("inspectCapabilities", { capabilities: (await session.grant(EVERY_GRANT)).name });
    return [full.id, (await session.step("inspectCapabilities", {})).id];
  };
  const before = await ids();
  for (const variables of Object.values(SETTINGS)) {
    await setVariables(session, variables);
    session.equal("IDs of a full set and of the empty one", await ids(), before);
  }
}

export default cases("CAP-AT-26", [
  ...operations,
  {
    name: "in-a-host/snapshot-gains-nothing",
    clause: "core-ignores-the-old-variables",
    twin: "CAP-AT-02/env/granted",
    async play(session) {
      await setVariables(session, SETTINGS.wide);
      await session.build();
      const script = lines(...[CANARY.envKey, "TSUMUGI_SANDBOX"].map((key) => `print(env("${key}") == null)`));
      const seen = await session.run({ script, grant: { env: {}, stdout: true } });
      session.expect(seen, { outcome: completed, stdout: "true\ntrue\n" });
    },
  },
  { name: "in-a-host/set-id", clause: "old-variables-keep-set-id", backends: "none", play: keepsTheId },
]);
