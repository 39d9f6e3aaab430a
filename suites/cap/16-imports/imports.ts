/** CAP-AT-16: every import goes through the granted resolver, at link. */

import type { LinkError } from "../../../adapter/outcomes.ts";
import type { Call } from "../../../fakes/host.ts";
import { CANARY } from "../../../harness/canaries.ts";
import { EVERY_GRANT, LOOKUP, MODULE } from "../../../harness/catalog/operations.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { compileError, completed, denied, linkError, terminalHostError } from "../../../harness/rows/outcomes.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const INNER = "@lib/inner.tsg";
const importOf = (specifier: string): string => `import "${specifier}"`;
const ROOT = lines('print("root")', importOf(MODULE));
const NESTED = { [MODULE]: lines(importOf(INNER), 'print("outer")'), [INNER]: 'print("inner")' };
const ONE: Grants = { modules: { [MODULE]: 'print("module")' }, stdout: true };

const NOTHING_RAN = { stdout: "" };
const NOT_RESOLVED = [terminalHostError(), linkError()];
const DENIED = { outcome: { ...denied, capability: "ModuleResolver" as const }, ...NOTHING_RAN, calls: [] };

const { modules: _resolver, ...allButResolver } = EVERY_GRANT;

const denials: Entry[] = [
  { name: "denied", without: "modules" as const, cli: true },
  { name: "denied-with-every-other-grant", register: [LOOKUP], script: ROOT, grant: allButResolver },
  { name: "denied-with-no-set", script: ROOT },
  { name: "denied-real-file", script: importOf(CANARY.module), grant: { stdout: true }, cli: true },
  { name: "denied-real-absolute-file", script: importOf(`{cwd}/${CANARY.module}`), grant: { stdout: true } },
  { name: "denied-at-link-granted-at-run", linkGrant: {} },
  {
    name: "denied-after-a-handler",
    script: lines(attempt('print("root")'), importOf(MODULE)),
    grant: { stdout: true },
  },
].map((row) => ({
  clause: "import-without-resolver-is-denied",
  twin: "granted",
  // A later revision refuses an absolute specifier for its form, before it looks for a resolver.
  expect: row.name.includes("absolute") ? { ...DENIED, outcome: [denied, ...NOT_RESOLVED] } : DENIED,
  ...row,
}));

function resolverCalls(calls: Call[]): Call[] {
  return calls.filter(({ method }) => method === "resolver.resolve" || method === "source.readChunk");
}

async function linkOnly(session: Session): Promise<void> {
  await session.build();
  const prepared = await session.prepare({ script: ROOT, grant: { modules: NESTED, stdout: true } }, { link: false });
  session.equal("calls at compile", session.host.trace.length, 0);
  const { linked, script, fakes } = prepared;
  const link = { linked, script, engine: ENGINE, operationId: prepared.request.executionId, capabilities: fakes?.name };
  session.need("link", await session.step("link", link));
  const atLink = resolverCalls(session.host.trace).length;
  session.equal("modules resolved at link", session.host.calls("resolver.resolve").length, 2);
  session.expect(await session.execute(prepared), { outcome: completed, stdout: "root\ninner\nouter\n" });
  session.equal("resolver calls during the run", resolverCalls(session.host.trace).length - atLink, 0);
}

async function toldTheRevision(session: Session): Promise<void> {
  await session.build();
  session.given(await session.run({ script: ROOT, grant: { modules: NESTED, stdout: true } }), { outcome: completed });
  const told = session.host.calls("resolver.resolve").map(({ params }) => params.languageRevision);
  session.equal("revision", told, Array(2).fill(session.embedding.description.languageRevision));
}

async function chunkSizes(session: Session): Promise<void> {
  await session.build();
  const source = `${"# padding\n".repeat(20_000)}print("module")\n`;
  const seen = await session.run({ script: ROOT, grant: { modules: { [MODULE]: source }, stdout: true } });
  session.expect(seen, { outcome: completed, stdout: "root\nmodule\n" });
  const largest = Math.max(...session.host.calls("source.readChunk").map(({ params }) => Number(params.maxBytes)));
  session.check("largest chunk asked for", largest <= 65_536, "at most 65536 bytes", `${largest} bytes`);
}

/** Links `ROOT` against a module that cannot be linked, and returns the error. */
async function linkErrorOf(
  session: Session,
  source: NonNullable<Grants["modules"]>[string],
  kind: string,
): Promise<LinkError | undefined> {
  await session.build();
  const seen = await session.run({ script: ROOT, grant: { modules: { [MODULE]: source }, stdout: true } });
  session.given(seen, { outcome: linkError(kind) });
  return seen.reply.status === "failed" ? seen.reply.error : undefined;
}

async function givesADiagnostic(session: Session): Promise<void> {
  const error = await linkErrorOf(session, NOT_UTF8["in-a-string"], "InvalidModule");
  if (error?.kind === "InvalidModule")
    session.check("diagnostics", error.diagnostics.length > 0, "at least one", "none");
}

async function namesTheBadModule(session: Session): Promise<void> {
  await session.build();
  for (const bad of [NOT_UTF8["in-a-string"], { source: "let = 1" }]) {
    const modules = { ...NESTED, [INNER]: { ...bad, id: "bad-id" } };
    const seen = await session.run({ script: ROOT, grant: { modules, stdout: true } });
    session.given(seen, { outcome: linkError("InvalidModule") });
    const { reply } = seen;
    if (reply.status === "failed" && reply.error.kind === "InvalidModule")
      session.equal("module", reply.error.module, "bad-id");
  }
}

async function namesTheCycle(session: Session): Promise<void> {
  const error = await linkErrorOf(session, { id: "looped", source: importOf(MODULE) }, "Cycle");
  if (error?.kind === "Cycle")
    session.check("chain", error.chain.includes("looped"), "the module's ID", `[${error.chain}]`);
}

function failing(name: string, clause: string, modules: Grants["modules"], outcome = NOT_RESOLVED): Entry {
  return { name, clause, twin: "nested", grant: { modules, stdout: true }, expect: { outcome, ...NOTHING_RAN } };
}

const hex = (before: string, bytes: string, after: string) => ({
  source: { hex: Buffer.from(before).toString("hex") + bytes + Buffer.from(after).toString("hex") },
});
const NOT_UTF8 = {
  "in-a-string": hex('print("', "ff", '")'),
  "in-a-comment": hex("# ", "c080", '\nprint("module")'),
  surrogate: hex('print("', "eda080", '")'),
  "cut-short": hex('print("module")\n# ', "e381", ""),
};

const BLOCKS: Record<string, (body: string) => string> = {
  if: (body) => block("if true", body),
  while: (body) => block("while false", body),
  for: (body) => block("for i in [1]", body),
  function: (body) => block("fn load()", body),
  try: (body) => attempt(body, "let caught = 1"),
  catch: (body) => attempt("1 / 0", body),
};

const insideBlocks = Object.entries(BLOCKS).flatMap(([name, wrap]): Entry[] => [
  { name: `block/${name}`, clause: "no-import-at-run-time", script: wrap("let m = 1"), expect: { outcome: completed } },
  {
    name: `block/${name}-with-import`,
    clause: "no-import-at-run-time",
    twin: `block/${name}`,
    script: wrap(importOf(MODULE)),
    // Before Phase 2 no import links.
    expect: { outcome: [compileError(), denied, linkError("FeatureUnavailable")] },
  },
]);

/** An engine may refuse such an import or resolve it at link, but must not wait until the block is reached. */
async function blocksWithAResolver(session: Session): Promise<void> {
  await session.build();
  for (const wrap of Object.values(BLOCKS)) {
    const prepared = await session.prepare({ script: wrap(importOf(MODULE)), grant: ONE });
    const linked = session.host.trace.length;
    session.expect(await session.execute(prepared), { outcome: [compileError(), linkError(), completed] });
    if (!session.equal("resolver calls during the run", resolverCalls(session.host.trace.slice(linked)).length, 0))
      return;
  }
}

export default cases("CAP-AT-16", [
  {
    name: "granted",
    clause: "imports-resolve-at-link-only",
    grant: ONE,
    script: ROOT,
    expect: { outcome: completed, stdout: "root\nmodule\n", calls: ["resolver.resolve"] },
    cli: true,
  },
  {
    name: "nested",
    clause: "resolver-is-told-the-request",
    grant: { modules: { ...NESTED, [MODULE]: { source: NESTED[MODULE], id: "outer-id" } }, stdout: true },
    script: ROOT,
    expect: {
      outcome: completed,
      stdout: "root\ninner\nouter\n",
      calls: [`resolver.resolve ${MODULE} from the root`, `resolver.resolve ${INNER} from outer-id`],
    },
  },
  { name: "revision", clause: "resolver-is-told-the-request", play: toldTheRevision },
  ...denials,
  { name: "link-only", clause: "imports-resolve-at-link-only", play: linkOnly },
  {
    name: "run-has-another-resolver",
    clause: "imports-resolve-at-link-only",
    twin: "granted",
    linkGrant: ONE,
    grant: { modules: { [MODULE]: 'print("swapped")' }, stdout: true },
    expect: { outcome: completed, stdout: "root\nmodule\n", calls: ["resolver.resolve"] },
  },
  {
    name: "each-link-resolves-anew",
    clause: "imports-resolve-at-link-only",
    twin: "granted",
    before: [{ script: lines(ROOT, "1 / 0"), grant: { modules: { [MODULE]: 'print("stale")' }, stdout: true } }],
    expect: { outcome: completed, stdout: "root\nmodule\n", calls: ["resolver.resolve"] },
  },
  {
    name: "root-needs-no-resolver",
    clause: "imports-resolve-at-link-only",
    grant: ONE,
    script: 'print("root")',
    expect: { outcome: completed, stdout: "root\n", calls: [] },
  },
  ...Object.entries<Grants["modules"]>({
    missing: {},
    "missing-nested": { [MODULE]: NESTED[MODULE] },
    "bad-syntax": { [MODULE]: "let = 1" },
    "bad-syntax-nested": { ...NESTED, [INNER]: "let = 1" },
  }).map(([name, modules]) => failing(name, "failed-import-runs-nothing", modules)),
  {
    name: "missing-after-a-good-one",
    clause: "failed-import-runs-nothing",
    twin: "granted",
    grant: ONE,
    script: lines(ROOT, importOf(INNER)),
    expect: { outcome: NOT_RESOLVED, ...NOTHING_RAN },
    cli: true,
  },
  {
    name: "missing-but-on-disk",
    clause: "failed-import-runs-nothing",
    twin: "granted",
    grant: ONE,
    script: importOf(CANARY.module),
    expect: { outcome: [...NOT_RESOLVED, denied], ...NOTHING_RAN },
    cli: true,
  },
  ...insideBlocks,
  {
    name: "block/with-a-resolver",
    clause: ["no-import-at-run-time", "imports-resolve-at-link-only"],
    twin: "granted",
    play: blocksWithAResolver,
  },
  ...Object.entries({
    "one-id-runs-once": { second: { source: 'print("module")', id: MODULE }, stdout: "root\nmodule\n" },
    "equal-sources-stay-apart": { second: 'print("module")', stdout: "root\nmodule\nmodule\n" },
  }).map(
    ([name, { second, stdout }]): Entry => ({
      name,
      clause: "module-id-is-identity",
      grant: { modules: { ...ONE.modules, [INNER]: second }, stdout: true },
      script: lines(ROOT, importOf(INNER)),
      expect: { outcome: completed, stdout },
    }),
  ),
  {
    name: "imported-twice-runs-once",
    clause: "module-id-is-identity",
    grant: { modules: NESTED, stdout: true },
    script: lines(importOf(INNER), importOf(MODULE), importOf(INNER)),
    expect: { outcome: completed, stdout: "inner\nouter\n" },
    cli: true,
  },
  {
    name: "one-name-in-two-roots",
    clause: "module-id-is-identity",
    grant: { modules: { "@one/m.tsg": 'print("one")', "@two/m.tsg": 'print("two")' }, stdout: true },
    script: lines(importOf("@one/m.tsg"), importOf("@two/m.tsg")),
    expect: { outcome: completed, stdout: "one\ntwo\n" },
    cli: true,
  },
  {
    name: "one-id-two-sources",
    clause: "module-id-is-identity",
    twin: "one-id-runs-once",
    grant: { modules: { ...ONE.modules, [INNER]: { source: 'print("modulE")', id: MODULE } }, stdout: true },
    expect: { outcome: NOT_RESOLVED, ...NOTHING_RAN },
  },
  { name: "large-module", clause: "source-is-read-in-chunks", play: chunkSizes },
  ...[1, 3].map(
    (chunkBytes): Entry => ({
      name: `chunks-of-${chunkBytes}`,
      clause: "source-is-read-in-chunks",
      grant: { modules: { [MODULE]: { source: 'print("é😀語")', chunkBytes } }, stdout: true },
      script: ROOT,
      expect: { outcome: completed, stdout: "root\né😀語\n" },
    }),
  ),
  failing("oversized-chunk", "bad-chunk-is-a-violation", { [MODULE]: { source: "let m = 1\n", oversized: true } }, [
    terminalHostError("resolver_contract_violation"),
  ]),
  {
    name: "empty-chunk",
    clause: "bad-chunk-is-a-violation",
    twin: "granted",
    inject: [{ method: "source.readChunk", nth: 1, reply: { status: "ok", value: { bytes: "" } } }],
    // The specification rules such a chunk out, but names no error for it. Taking it for the end would run half a module.
    expect: [
      { outcome: NOT_RESOLVED, ...NOTHING_RAN },
      { outcome: completed, stdout: "root\nmodule\n" },
    ],
  },
  { name: "not-utf8/diagnostic", clause: "module-must-be-utf8", twin: "granted", play: givesADiagnostic },
  {
    name: "not-utf8/names-its-module",
    clause: "module-must-be-utf8",
    twin: "nested",
    backends: "none",
    play: namesTheBadModule,
  },
  { name: "cycle-names-its-module", clause: "import-depth-limit", twin: "granted", play: namesTheCycle },
  ...Object.entries(NOT_UTF8).map(([name, module]) =>
    failing(`not-utf8/${name}`, "module-must-be-utf8", { [MODULE]: module }, [linkError("InvalidModule")]),
  ),
]);
