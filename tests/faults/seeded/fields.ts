/** Faults that show only when a field of a reply, or a character of a text, has one particular value. */
import { before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const FILES = "builtins/files.ts";
const PARSER = "language/parser.ts";
const PATHS = "capabilities/paths.ts";
const PROJECTION = "capabilities/projection.ts";
const READER = "link/read-module.ts";
const PRINT_FAILS = '  if (capability === "Stdout") throw errors.output();';

export default [
  fault("folder-entry-loses-its-last-slash", "entry-names-are-checked", [
    FILES,
    "entries.map(({ name }) => name)",
    'entries.map(({ name, kind }) => (kind === "Directory" ? name.replace(/\\/$/, "") : name))',
  ]),
  fault("mount-name-is-matched-with-unicode-folding", "mount-names-are-validated", [PATHS, "{0,31}$/;", "{0,31}$/iu;"]),
  fault("chunk-is-held-only-to-the-ceiling", "bad-chunk-is-a-violation", [
    READER,
    "chunk.length > maxBytes",
    "chunk.length > MAX_CHUNK_BYTES",
  ]),
  fault("parser-guard-is-too-tight-for-right-operands", "ast-depth-limit", [
    PARSER,
    "2 * MAX_AST_DEPTH",
    "MAX_AST_DEPTH + 128",
  ]),
  fault(
    "retryable-input-failure-reads-as-the-end",
    "adapter-failure-is-a-host-error",
    before(
      PROJECTION,
      PRINT_FAILS,
      'if (capability === "Stdin" && result.error.toHostError().retryable) return null as Absent;',
    ),
  ),
  fault("diagnostic-quotes-the-literal-found", "errors-hold-no-values", [
    PARSER,
    'return new SyntaxFault("Parse", at, message);',
    'return new SyntaxFault("Parse", at, at.kind === "<text>" ? message + at.text : message);',
  ]),
  fault(
    "adapters-permission-error-reads-as-a-denial",
    "file-failure-is-not-success",
    before(
      PROJECTION,
      PRINT_FAILS,
      'if (result.error.toHostError().code === "permission_denied") throw errors.sandbox(name);',
    ),
  ),
  fault("link-failure-is-never-retryable", "link-failure-is-terminal", [
    "link/linker.ts",
    "error: result.error.toHostError() }",
    "error: { ...result.error.toHostError(), retryable: false } }",
  ]),
  fault("environment-key-may-hold-no-equals-sign", "env-reads-the-snapshot", [
    "capabilities/environment.ts",
    "return this.#entries.get(key);",
    'return key.includes("=") ? undefined : this.#entries.get(key);',
  ]),
  fault("last-drive-letter-is-forgotten", "malformed-path-is-refused", [PATHS, "/^[A-Za-z]:/", "/^[A-Ya-y]:/"]),
] satisfies Fault[];
