/** The folders, options and variables that several requirements' command cases start from. */

import { CANARY } from "../../canaries.ts";
import type { Row } from "../../rows/schema.ts";
import { attempt, block, lines, literal } from "../../rows/script.ts";
import { callOf, DENIED, DISK_CALLS, type Place } from "./file-probes.ts";
import type { Invocation } from "./invocation.ts";
import type { Batch } from "./probes.ts";
import { DENIED_NAME, UNLISTED_FOLDER } from "./strace.ts";

export function legacySandbox(roots: string | undefined, cwd: string, files: Batch["files"] = {}): Batch {
  return { profile: "legacy", env: roots === undefined ? {} : { TSUMUGI_SANDBOX: roots }, cwd, files };
}

export function absolutePlace(folder: string): Place {
  return { prefix: `$SCRATCH/${folder}/`, folder };
}

export const LEAKING_MODULE = `print("${CANARY.moduleText}")\n`;

export const IMPORT_ROOTS: Invocation = {
  cwd: "work",
  options: ["--allow-import-root", "lib=../lib", "--allow-import-root", "other=$SCRATCH/other"],
  files: {
    "lib/m.tsg": 'print("lib")\nimport "@other/d/m.tsg"\n',
    "lib/relative.tsg": 'import "../outside.tsg"\n',
    "lib/plain.tsg": LEAKING_MODULE,
    "other/d/m.tsg": 'print("other")\n',
    "outside.tsg": LEAKING_MODULE,
  },
};

/** A module that tries each denied call as it loads, and defines a function that tries again. */
const TRIES = Object.entries(DENIED).flatMap(([kind, { call }]) => [
  attempt(lines(call, `push(allowed_at_import, "${kind}")`), "let refused = true"),
  block(`fn try_${kind}()`, `return ${call}`),
]);

export const WITH_TRYING_MODULE: Batch = {
  ...IMPORT_ROOTS,
  files: { ...IMPORT_ROOTS.files, "lib/tries.tsg": lines("let allowed_at_import = []", ...TRIES) },
  prelude: ['import "@lib/tries.tsg"'],
};

/** An import under `IMPORT_ROOTS` that must fail before the script starts. */
export function failingImport(specifier: string): Invocation & Pick<Row, "expect"> {
  return {
    ...IMPORT_ROOTS,
    script: lines('print("started")', `import ${literal(specifier)}`),
    expect: { exit: "error", stdout: "", noHostPath: !specifier.includes("$SCRATCH") },
  };
}

export const GRANTED_NAME = "granted-7c1e";

/** Each builtin that `isDenied`, on a path that exists and on one that does not. */
export function deniedAttempts(prefix: string, isDenied: (needs: string[]) => boolean = () => true): string[] {
  return DISK_CALLS.filter(({ needs }) => isDenied(needs)).flatMap((builtin) =>
    [DENIED_NAME, `${DENIED_NAME}-absent`].map((leaf) => attempt(callOf(builtin, prefix + leaf), "let refused = true")),
  );
}

const files = Object.fromEntries(
  ["work", "out", UNLISTED_FOLDER].map((folder) => [`${folder}/${DENIED_NAME}`, "present"]),
);
export const TRACED_FOLDERS: Invocation = { cwd: "work", files: { ...files, [`in/${GRANTED_NAME}`]: "granted" } };

export const OLD_VARIABLES = { TSUMUGI_SANDBOX: "$SCRATCH/work", TSUMUGI_ENV_ALLOW: "LISTED" };
export const WITH_OLD_VARIABLES: Invocation = {
  cwd: "work",
  env: { ...OLD_VARIABLES, LISTED: "listed" },
  files: { "work/f": "inside", "out/f": CANARY.fileText },
};
