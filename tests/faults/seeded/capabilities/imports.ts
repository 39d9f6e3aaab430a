import { after, before, fault, without } from "../../fault.ts";
import { EXECUTION, LINKER } from "./places.ts";

const READ = "link/read-module.ts";
const HASHES = "link/hashes.ts";
const PARSER = "language/parser.ts";
const CALLS = "runtime/user-functions.ts";
const FETCH = "const request = { importer:";

export default [
  fault(
    "import-falls-back-on-the-real-folder",
    "import-without-resolver-is-denied",
    before(
      LINKER,
      FETCH,
      `const fs = process.getBuiltinModule("node:fs");
       if (!this.#grants.ModuleResolver && fs.existsSync(specifier)) return { id: specifier, bytes: fs.readFileSync(specifier) };`,
    ),
  ),
  fault("engine-keeps-the-last-resolver", "import-without-resolver-is-denied", [
    "link/link-now.ts",
    "grantsOf(request.capabilities ?? CapabilitySet.empty())",
    "Object.assign((engine.linkGrants ??= {}), grantsOf(request.capabilities ?? CapabilitySet.empty()))",
  ]),
  fault("run-links-again", "imports-resolve-at-link-only", [
    EXECUTION,
    '"root" in program ? program : yield* new Linker(meters, this.#runtime.invocation.grants).link(program)',
    "yield* new Linker(meters, this.#runtime.invocation.grants).link({ engine: program.engine, source: rootSource(program) })",
  ]),
  fault(
    "missing-nested-import-is-skipped",
    "failed-import-runs-nothing",
    before(
      LINKER,
      'if (result.status === "failed") throw',
      'if (result.status === "failed" && this.#chain.length > 0) return { id: specifier, bytes: Buffer.alloc(0) };',
    ),
  ),
  fault("import-in-a-block-is-left-out-of-the-link", "no-import-at-run-time", [
    PARSER,
    'if (!this.#scope.atTopLevel) throw this.#fault("import',
    `if (!this.#scope.atTopLevel) return this.#statementNode(start, { kind: "jump", keyword: this.#expect("<text>") && "break", inLoop: false }, []);
     if (false) throw this.#fault("import`,
  ]),
  fault("resolver-is-never-told-the-importer", "resolver-is-told-the-request", [
    LINKER,
    "this.#chain.at(-1) ?? null",
    "null",
  ]),
  fault("one-id-may-have-two-sources", "module-id-is-identity", [READ, "sha256(bytes) !== known.hash", "false"]),
  fault("specifier-is-identity", "module-id-is-identity", [
    LINKER,
    'if (result.status === "ok") return result.value;',
    'if (result.status === "ok") return { ...result.value, id: specifier };',
  ]),
  fault("chunks-are-a-mebibyte", "source-is-read-in-chunks", [READ, "64n * 1024n", "1024n * 1024n"]),
  fault(
    "short-chunk-is-the-end",
    "source-is-read-in-chunks",
    after(READ, "chunks.push(Buffer.from(chunk));", "if (chunk.length < maxBytes) return Buffer.concat(chunks);"),
  ),
  fault("oversized-chunk-is-taken", "bad-chunk-is-a-violation", [READ, "chunk.length > maxBytes", "false"]),
  fault("bad-utf8-is-replaced", "module-must-be-utf8", [LINKER, "decodeUtf8(bytes)", "bytes.toString()"]),
  fault("source-hash-ignores-line-ends", "source-hash-is-of-the-bytes", [
    "link/script.ts",
    "sha256(text)",
    'sha256(text.replaceAll("\\r\\n", "\\n"))',
  ]),
  fault("script-hash-omits-the-revision", "graph-hash-encoding", [
    HASHES,
    '-SCRIPT-V1").text(LANGUAGE_REVISION)',
    '-SCRIPT-V1")',
  ]),
  fault(
    "graph-hash-takes-modules-as-met",
    "graph-hash-covers-modules",
    without(HASHES, ".toSorted((one, other) => compareText(one.id, other.id))"),
  ),
  fault("documents-lack-a-threat", "documents-name-every-threat", ["SECURITY.md", "TM-019", "Threat 19"]),
  fault("ast-limit-is-one-too-low", "ast-depth-limit", [PARSER, "height > MAX_AST_DEPTH", "height >= MAX_AST_DEPTH"]),
  fault("parser-recursion-is-unbounded", "deep-source-is-a-diagnostic", [
    PARSER,
    "++this.#nesting > MAX_NESTING",
    "++this.#nesting < 0",
  ]),
  fault(
    "vm-allows-one-frame-fewer",
    "call-depth-is-128",
    after(
      "vm/machine.ts",
      "const activation: Activation = { callees: [], cursors: [], tries: [] };",
      "runtime.spare = 1;",
    ),
    [CALLS, "runtime.callDepth >= MAX", "runtime.callDepth + (runtime.spare ?? 0) >= MAX"],
  ),
  fault("callbacks-skip-the-depth-check", "call-depth-limit", [
    CALLS,
    "  checkCallDepth(runtime);\n  const { length }",
    "  const { length }",
  ]),
  fault("import-limit-is-one-too-high", "import-depth-limit", [
    LINKER,
    "this.#chain.length >= MAX",
    "this.#chain.length > MAX",
  ]),
  fault("import-limit-counts-every-module", "import-depth-limit", [
    LINKER,
    "this.#chain.length >= MAX",
    "this.#modules.size >= MAX",
  ]),
];
