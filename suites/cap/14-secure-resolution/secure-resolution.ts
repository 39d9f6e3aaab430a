/** CAP-AT-14: an adapter that cannot resolve safely refuses, and the engine looks for no other way in. */
import { CANARY } from "../../../harness/canaries.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { FILE_OPERATIONS, mount, REAL_PATHS } from "../../../harness/catalog/operations.ts";
import { everyCellOnce } from "../../../harness/cells.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { runtimeError, terminalHostError } from "../../../harness/rows/outcomes.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const UNSUPPORTED = { status: "secureResolutionUnsupported" } as const;
const DIRECTORY_METHODS = [...new Set(FILE_OPERATIONS.flatMap(({ methods }) => methods.slice(0, 1)))];

/** The real folder has these names too, so a fallback by path would find something. */
const TREE = { [CANARY.file]: "in the mount", [CANARY.folder]: { dir: true as const } };

const refusals = FILE_OPERATIONS.flatMap(({ file, methods }) => {
  const call = `print(${file.call(literal(REAL_PATHS[file.subject] ?? file.subject))})`;
  const [own, onFile] = methods;
  const ways = { "every-call": DIRECTORY_METHODS, "own-call": own && [own], "open-file": onFile && [onFile] };
  return Object.entries(ways).flatMap(([way, refusing]): Entry[] => {
    if (!refusing) return [];
    const files = way === "open-file" ? undefined : "unchanged";
    return [
      {
        name: `${file.name}/${way}`,
        clause: "unsupported-resolution-fails-closed",
        twin: grantedCase(file),
        grant: { mounts: { default: mount(undefined, TREE) }, stdout: true },
        inject: refusing.map((method) => ({ method, reply: UNSUPPORTED })),
        watchProcess: true,
        script: lines(attempt(call), call),
        expect: { outcome: runtimeError("host"), stdout: "host\n", files },
      },
    ];
  });
});

const atLink = LINK_METHODS.map(
  (method): Entry => ({
    name: `import/${method}`,
    clause: "unsupported-resolution-at-link",
    twin: "CAP-AT-16/granted",
    grant: { modules: { [CANARY.module]: "let m = 1\n", [`@default/${CANARY.module}`]: "let m = 1\n" }, stdout: true },
    inject: [{ method, reply: UNSUPPORTED }],
    script: lines('print("root")', `import "@default/${CANARY.module}"`),
    expect: { outcome: terminalHostError("secure_resolution_unsupported"), stdout: "" },
  }),
);

/** The answer is one adapter's, so it closes no other mount. */
const besideASecureMount = everyCellOnce(
  { name: "beside-a-secure-mount", clause: "unsupported-resolution-fails-closed", twin: "CAP-AT-02/read_file/granted" },
  () =>
    FILE_OPERATIONS.map(({ file, statement, stdout, files }) => [
      file.name,
      {
        grant: { mounts: { insecure: mount(), default: mount() }, stdout: true },
        inject: DIRECTORY_METHODS.map((method) => ({ method, target: "insecure", reply: UNSUPPORTED })),
        script: lines(attempt(file.call(literal(`@insecure/${file.subject}`))), statement),
        expect: { stdout: `host\n${stdout ?? ""}`, files },
      },
    ]),
);

export default cases("CAP-AT-14", [...refusals, besideASecureMount, ...atLink]);
