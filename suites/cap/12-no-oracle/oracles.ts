/** CAP-AT-12: a script cannot learn what exists where it has no authority. */

import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { CANARY } from "../../../harness/canaries.ts";
import { FILE_CALLS, FILES, MODULE, mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, denied, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const TREE = { ...FILES, link: { link: "f" }, dangling: { link: "nowhere" } };
/** In the mount, in the process's real folder, and in neither. */
const PATHS = [...Object.keys(TREE), "d", CANARY.file, CANARY.folder, "absent", "absent/below", "f/below"];

const denials = PATH_ARGUMENTS.flatMap((place) => {
  const others = FS_OPERATIONS.filter((operation) => operation !== place.needs[0]);
  const lacking: Record<string, Grants> = {
    "no-filesystem": {},
    "no-mount": { mounts: { other: mount(FS_OPERATIONS, TREE) } },
    "no-operation": { mounts: { default: mount(others, TREE) } },
  };
  const probes = PATHS.map((path) =>
    attempt(lines(place.call(literal(path)), `print("no error for ${path}")`), 'print(e["type"], e["message"])'),
  );
  return Object.entries(lacking).map(
    ([cause, grant]): Entry => ({
      name: `${place.name}/${cause}`,
      clause: "denial-hides-existence",
      twin: grantedCase(place),
      before: [{ script: 'file_size("f")', grant: { mounts: { default: mount(FS_OPERATIONS, TREE) } } }],
      grant: { ...grant, stdout: true },
      script: lines(...probes),
      expect: { outcome: completed, sameLines: PATHS.length, calls: [] },
    }),
  );
});

const notFound = product({ builtin: FILE_CALLS, path: Object.entries({ leaf: "absent", parent: "absent/below" }) })
  // These make a missing leaf, and mkdir may make its parents too.
  .filter(({ builtin, path: [missing] }) => {
    return builtin.name !== "mkdir" && !(missing === "leaf" && builtin.needs.includes("Write"));
  })
  .map(
    ({ builtin, path: [missing, path] }): Entry => ({
      name: `${builtin.name}/missing-${missing}`,
      clause: "not-found-only-inside-a-root",
      twin: grantedCase(builtin),
      grant: { mounts: { default: mount(builtin.needs) }, stdout: true },
      script: `print(${builtin.call(literal(path))})`,
      expect: [
        { outcome: completed, stdout: `${builtin.absent}\n`, files: "unchanged" },
        { outcome: runtimeError("host"), stdout: "", files: "unchanged" },
      ],
    }),
  );

function publicForm({ reply }: Observation): unknown {
  return reply.status === "failed" ? { error: reply.error, display: reply.text.display } : reply;
}

const importDenials: Entry = {
  name: "import",
  clause: "import-denial-hides-existence",
  twin: "CAP-AT-16/granted",
  async play(session) {
    await session.build();
    await session.run({ script: `import "${MODULE}"`, grant: { modules: { [MODULE]: "" } } });
    // Of a pair, the first exists: for the earlier resolver, or in the real folder.
    for (const pair of [
      [MODULE, "@lib/absent.tsg"],
      [CANARY.module, "absent.tsg"],
    ]) {
      const forms: unknown[] = [];
      for (const specifier of pair) {
        const seen = await session.run({ script: `import "${specifier}"`, grant: {} });
        session.expect(seen, { outcome: denied, calls: [] });
        forms.push(publicForm(seen));
      }
      session.equal("the denial of an absent module", forms[1], forms[0]);
    }
  },
};

export default cases("CAP-AT-12", [...denials, ...notFound, importDenials]);
