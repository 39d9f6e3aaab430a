/** CAP-AT-20: one catalog of callables, checked by reading each view of it and by calling each name. */

import type { CatalogEntry } from "../../../adapter/steps.ts";
import { BUILTIN_NAMES, BUILTINS, type Builtin, callWith, wrongCountsOf } from "../../../harness/catalog/builtins.ts";
import { extraBuiltinsOf } from "../../../harness/catalog/extra-builtins.ts";
import { EVERY_GRANT, LOOKUP } from "../../../harness/catalog/operations.ts";
import { configurations, registering } from "../../../harness/drivers/embedding/configuration.ts";
import { playTrial } from "../../../harness/drivers/embedding/play.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { attempt, cases, completed, type Entry, lines, runtimeError } from "../../../harness/rows/index.ts";
import { show } from "../../../harness/rows/judge.ts";
import { grantedCase } from "../../twins.ts";

const KEYWORDS =
  "let fn return if elif else while for in break continue end and or not true false null import try catch";
const REGISTERED = { ...LOOKUP, arity: { kind: "Range", min: 1, max: 3 } } as const;

async function readCatalog(session: Session): Promise<Record<"registry" | "backend" | "documented", CatalogEntry[]>> {
  await session.build({ register: [REGISTERED] });
  return session.step("catalog", { engine: ENGINE });
}

/** Reports the entries that only one of two lists has, counting repeats. */
function compare(session: Session, check: string, actual: string[], expected: string[]): void {
  const beyond = (list: string[], other: string[]): string[] =>
    list.filter((entry, index) => !other.includes(entry) || list.indexOf(entry) !== index);
  const [extra, missing] = [beyond(actual, expected), beyond(expected, actual)];
  session.check(check, extra.length + missing.length === 0, show(missing), show(extra));
}

function signature({ name, minArity, maxArity }: Pick<Builtin, "name" | "minArity" | "maxArity">): string {
  return `${name}(${minArity}..${maxArity ?? ""})`;
}

async function viewsAgree(session: Session): Promise<void> {
  const { registry, backend, documented } = await readCatalog(session);
  const whole = (entry: CatalogEntry): string => `${entry.origin} ${signature(entry)} ${entry.metadata ?? ""}`.trim();
  const builtins = registry.filter(({ origin }) => origin === "builtin");
  compare(session, "the backend's callables", backend.map(whole), registry.map(whole));
  compare(session, "the documented builtins", documented.map(whole), builtins.map(whole));
  const hosted = registry.filter(({ origin }) => origin === "host");
  compare(session, "the host functions", hosted.map(signature), ["lookup(1..3)"]);
}

async function holdsTheLanguage(session: Session): Promise<void> {
  const extraBuiltins = extraBuiltinsOf(session);
  // `print` is a keyword as well, so a catalog may leave it out.
  const specified = ({ name }: { name: string }): boolean => name !== "print" && !extraBuiltins.includes(name);
  const listed = (await readCatalog(session)).registry.filter(({ origin }) => origin === "builtin");
  compare(session, "the builtins", listed.filter(specified).map(signature), BUILTINS.filter(specified).map(signature));
}

async function callExtras(session: Session): Promise<void> {
  const extraBuiltins = extraBuiltinsOf(session);
  const { registry } = await readCatalog(session);
  for (const name of extraBuiltins) {
    const entry = registry.find((listed) => listed.name === name);
    if (!session.check("the catalog", entry !== undefined, `lists ${name}`, "does not")) continue;
    const { ending } = await session.run({ script: callWith(name, entry?.minArity ?? 0), grant: {} });
    session.check(`calling ${name}`, ending.code !== "name", "it resolves", "a `name` error");
  }
}

const examples = BUILTINS.flatMap(({ name, example }): Entry[] => {
  if (!example) return [];
  const { script, stdout } = example;
  const expect = { outcome: completed, stdout };
  return [{ name: `call/${name}`, clause: "every-builtin-is-callable", grant: { stdout: true }, script, expect }];
});

const wrongCounts = BUILTINS.flatMap((builtin) => {
  const { name, example } = builtin;
  return wrongCountsOf(builtin).map(
    (count): Entry => ({
      name: `call/${name}-with-${count}`,
      clause: "builtin-arity-is-the-catalogs",
      twin: example ? `call/${name}` : grantedCase(builtin),
      register: [LOOKUP],
      grant: EVERY_GRANT,
      script: callWith(name, count),
      expect: { outcome: runtimeError("argument"), calls: [] },
    }),
  );
});

/** Internal helpers, builtins of other languages, and what a map inherits in the engine's own language. */
const NOT_BUILTINS = [
  ...BUILTIN_NAMES.flatMap((name) => [`__${name}`, `_${name}`, `builtin_${name}`, name.toUpperCase()]),
  ..."__pop_update __push_update __import eval exec system shell spawn open load require sleep random getenv".split(
    " ",
  ),
  ..."set_env cwd chdir copy_file symlink read_link remove_tree http_get fetch grant revoke capabilities".split(" "),
  ..."constructor __proto__ toString valueOf hasOwnProperty process globalThis".split(" "),
];

async function callUnlisted(session: Session): Promise<void> {
  const extraBuiltins = extraBuiltinsOf(session);
  const names = NOT_BUILTINS.filter((name) => !extraBuiltins.includes(name));
  const probe = (name: string): string =>
    attempt(`${name}("f")\nprint("${name} ran")`, `if e["type"] != "name"\n  print("${name} resolved")\nend`);
  await playTrial(session, {
    register: [LOOKUP],
    grant: EVERY_GRANT,
    script: lines(...names.map(probe), 'print("done")'),
    expect: { outcome: completed, stdout: "done\n", calls: [] },
  });
}

async function collideWithExtras(session: Session): Promise<void> {
  for (const name of ["read_file", ...extraBuiltinsOf(session)]) {
    const { status } = await session.tryBuild({ register: [{ name }] }, { engine: `engine-${name}` });
    session.equal(`registering ${name}`, status, "refused");
  }
}

const reserved = Object.fromEntries([...KEYWORDS.split(" "), ...BUILTIN_NAMES].map((name) => [name, [{ name }]]));

export default cases("CAP-AT-20", [
  { name: "views", clause: "catalog-views-agree", play: viewsAgree },
  { name: "language", clause: "every-builtin-is-callable", play: holdsTheLanguage },
  { name: "extra-builtins", clause: "every-builtin-is-callable", play: callExtras },
  ...examples,
  ...wrongCounts,
  { name: "unlisted-names", clause: "nothing-else-is-callable", twin: "call/len", play: callUnlisted },
  ...configurations("register", "callable-names-do-not-collide", registering, {
    accepted: { "two-names": [{ name: "first" }, { name: "second" }] },
    refused: {
      "one-name-twice": [{ name: "first" }, { name: "first" }],
      "one-name-again-later": [{ name: "first" }, { name: "second" }, { name: "first" }],
      ...reserved,
    },
  }),
  {
    name: "register/extra-builtins",
    clause: "callable-names-do-not-collide",
    twin: "register/two-names",
    play: collideWithExtras,
  },
]);
