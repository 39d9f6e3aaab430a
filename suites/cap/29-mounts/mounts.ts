/** CAP-AT-29: a path goes to the mount that it names, and to no other. */

import type { Mount } from "../../../adapter/grants.ts";
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { u128 } from "../../../fakes/function.ts";
import { FILE_CALLS, FILES, mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import { building, configurations, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Expectation, Grants } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

/** Mounts whose file `f` holds the mount's own name. */
function naming(names: string[]): Grants {
  const mounts = names.map((name) => [name, mount(FS_OPERATIONS, { ...FILES, f: name })]);
  return { mounts: Object.fromEntries(mounts), stdout: true };
}

function orders(items: string[]): string[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item) => orders(items.filter((other) => other !== item)).map((rest) => [item, ...rest]));
}

const GROUPS = [
  ...orders(["data", "data2", "default"]),
  ["data", "Data", "DATA"],
  ["constructor", "toString"],
  Array.from({ length: 12 }, (_, index) => `m${index}`),
];

const routed = GROUPS.map(
  (names): Entry => ({
    name: `among/${names.slice(0, 3).join("+")}`,
    clause: "path-routes-to-its-mount",
    grant: naming(names),
    script: lines(...names.map((name) => `print(read_file("@${name}/f"))`)),
    expect: {
      outcome: completed,
      stdout: `${names.join("\n")}\n`,
      calls: names.map((name) => `dir.openFile @${name}/f`),
    },
    cli: names.length > 3,
  }),
);

const eachBuiltin = product({ place: PATH_ARGUMENTS, qualified: [true, false] }).map(({ place, qualified }): Entry => {
  const path = qualified ? `@data/${place.subject}` : place.subject;
  return {
    name: `${place.name}/${qualified ? "qualified" : "bare"}`,
    clause: qualified ? "path-routes-to-its-mount" : "bare-path-routes-to-default",
    grant: naming(["first", "data", "default", "last"]),
    script: place.call(literal(path)),
    expect: { outcome: completed, calls: place.calls(qualified ? path : `@default/${path}`) },
  };
});

const SANDBOX: Expectation = { outcome: runtimeError("sandbox"), calls: [] };
const NEAR_MISSES = ["data2", "dat", "Data", "data-", "default2", "Default", "constructor", "legacy0"];

const missed = product({ place: PATH_ARGUMENTS, name: NEAR_MISSES }).map(
  ({ place, name }): Entry => ({
    name: `${place.name}/no-mount-${name}`,
    clause: "mount-names-match-exactly",
    twin: grantedCase(place),
    grant: naming(["data", "default"]),
    script: place.call(literal(`@${name}/${place.subject}`)),
    expect: SANDBOX,
  }),
);

const noDefault = product({ builtin: FILE_CALLS, names: [["data"], ["data", "Default"]] }).map(
  ({ builtin, names }): Entry => ({
    name: `${builtin.name}/no-default-among-${names.length}`,
    clause: "bare-path-routes-to-default",
    twin: grantedCase(builtin),
    grant: naming(names),
    script: lines(attempt(builtin.call(literal(`data/${builtin.subject}`))), builtin.call(literal(builtin.subject))),
    expect: { ...SANDBOX, stdout: "sandbox\n" },
  }),
);

const ownOperations = PATH_ARGUMENTS.map(
  (place): Entry => ({
    name: `${place.name}/granted-elsewhere`,
    clause: "operations-belong-to-their-mount",
    twin: grantedCase(place),
    grant: { mounts: { first: mount(), data: mount(["Import"]), default: mount() } },
    script: place.call(literal(`@data/${place.subject}`)),
    expect: SANDBOX,
  }),
);

const mounting = (mounts: Mount[]) => building([{ kind: "Filesystem", mounts }]);
const namedMount = (name: string) => mounting([plainMount(name, 1)]);
const A = plainMount("a", 1);
const B = plainMount("b", 2);
const FOLLOWING: Mount = {
  ...A,
  symlinkPolicy: "FollowWithinRoot",
  directory: { ...A.directory, symlinkPolicy: "FollowWithinRoot" },
};

export default cases("CAP-AT-29", [
  ...routed,
  ...eachBuiltin,
  {
    name: "folder-named-as-a-mount",
    clause: "bare-path-routes-to-default",
    grant: { mounts: { data: mount(), default: mount(["Read"], { "data/f": "in default" }) }, stdout: true },
    script: 'print(read_file("data/f"))',
    expect: { outcome: completed, stdout: "in default\n", calls: ["dir.openFile @default/data/f"] },
  },
  ...noDefault,
  ...missed,
  ...ownOperations,
  {
    name: "alias-reaches-the-same-root",
    clause: "shared-policy-id-means-alias",
    grant: { mounts: { data: mount(), default: { ...mount(), aliasOf: "data" } }, stdout: true },
    script: lines('write_file("@data/f", "through the alias")', 'print(read_file("f"))'),
    expect: { outcome: completed, stdout: "through the alias\n" },
  },
  ...configurations("name", "mount-names-are-validated", namedMount, {
    accepted: { plain: "data", letter: "Z", alphabet: "Az09_-", "32-bytes": "m".repeat(32) },
    refused: {
      empty: "",
      "33-bytes": "m".repeat(33),
      "digit-first": "1a",
      "underscore-first": "_a",
      "hyphen-first": "-a",
      "at-first": "@a",
      dot: "a.b",
      slash: "a/b",
      space: "a b",
      colon: "a:",
      newline: "a\n",
      nul: "a\0",
      "not-ascii": "aé",
      "not-ascii-first": "éa",
    },
  }),
  ...configurations("roots", "roots-are-validated", mounting, {
    accepted: { two: [A, B], "differing-in-case": [A, plainMount("A", 2)] },
    refused: {
      "one-name-twice": [A, plainMount("a", 2)],
      "one-root-twice": [A, A],
      "one-name-again-later": [A, B, plainMount("a", 3)],
      "no-operations": [{ ...A, operations: [] }],
      "no-operations-on-the-second": [A, { ...B, operations: [] }],
      "policy-id-is-not-the-adapters": [{ ...A, policyId: u128(9) }],
      "policy-is-looser-than-the-adapters": [{ ...A, symlinkPolicy: "FollowWithinRoot" }],
      "policy-is-stricter-than-the-adapters": [
        { ...A, directory: { ...A.directory, symlinkPolicy: "FollowWithinRoot" } },
      ],
    },
  }),
  ...configurations("alias", "shared-policy-id-means-alias", mounting, {
    accepted: {
      "same-in-all": [A, { ...A, mount: "b" }],
      "operations-in-another-order": [
        { ...A, operations: ["Read", "List"] },
        { ...A, mount: "b", operations: ["List", "Read"] },
      ],
    },
    refused: {
      "another-adapter": [A, { ...A, mount: "b", directory: { ...A.directory, handle: "another" } }],
      "more-operations": [A, { ...A, mount: "b", operations: ["Read", "Write"] }],
      "fewer-operations": [{ ...A, mount: "b", operations: ["Read", "Write"] }, A],
      "other-operations": [A, { ...A, mount: "b", operations: ["Write"] }],
      "other-operations-later": [A, B, { ...A, mount: "c", operations: ["Write"] }],
      // That its handle has been checked once excuses an alias from no check.
      "looser-policy": [A, { ...A, mount: "b", symlinkPolicy: "FollowWithinRoot" }],
      "stricter-policy": [FOLLOWING, { ...FOLLOWING, mount: "b", symlinkPolicy: "DenyAll" }],
      "another-policy-id": [A, { ...A, mount: "b", policyId: u128(9) }],
      "invalid-name": [A, { ...A, mount: "b/c" }],
    },
  }),
]);
