/** TM-AT-17: which backend runs. Whether the two agree is for the differential suite. */
import type { Backend } from "../../../adapter/names.ts";
import type { TargetFacts } from "../../../harness/case.ts";
import { CONTEXT, ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, type Entry } from "../../../harness/rows/index.ts";

const has = (backend: Backend) => (facts: TargetFacts) => facts.embedding?.backends.includes(backend) ?? false;

const byDefault = [false, true].map(
  (allowExperimental): Entry => ({
    name: allowExperimental ? "default-backend-with-the-opt-in" : "default-backend",
    clause: "tree-is-the-default",
    backends: "none",
    applies: has("tree"),
    async play(session: Session) {
      session.need("buildEngine", await session.tryBuild({}, { backend: undefined, allowExperimental }));
      await session.createContext(CONTEXT);
      const { linked, request, stopped } = await session.prepare({ script: "let x = 1" });
      const ran = stopped ?? (await session.step("run", { engine: ENGINE, context: CONTEXT, linked, request }));
      session.equal("backend", ran.status === "finished" ? ran.backend : ran.status, "tree");
    },
  }),
);

export default cases("TM-AT-17", [
  // Every run is checked for its backend. This is the least script that shows it.
  {
    name: "reported-backend",
    clause: "run-reports-its-backend",
    script: "let x = 1",
    expect: { outcome: completed },
    cli: true,
  },
  ...byDefault,
  {
    name: "vm-without-the-opt-in",
    clause: "vm-needs-its-opt-in",
    applies: has("vm"),
    incomparable: true,
    async play(session: Session) {
      const build = (allowExperimental: boolean) =>
        session.tryBuild({}, { engine: `engine-${allowExperimental}`, allowExperimental });
      session.need("buildEngine", await build(true));
      const built = await build(false);
      if (session.backend === "vm" && session.context.target.definition.stableVm && built.status === "ok") return;
      const expected = session.backend === "vm" ? "ExperimentalBackendNotEnabled" : "ok";
      session.equal("building without the opt-in", built.status === "ok" ? "ok" : built.error.kind, expected);
    },
  },
]);
