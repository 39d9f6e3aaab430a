/** Scripts after compiling and after linking. Compiling calls nothing outside. */
import { sha256 } from "../digest.ts";
import type { Diagnostic } from "../execution/outcome.ts";
import type { EngineParts } from "../execution/request.ts";
import { parse } from "../language/parser.ts";
import { SyntaxFault } from "../language/syntax-fault.ts";
import type { BackendDriver, LoadedProgram } from "../runtime/backend.ts";
import { byteLength } from "../values/text.ts";
import { HEAP_BYTES } from "../values/value.ts";

export interface CompiledSource extends LoadedProgram {
  hash: string;
  bytes: number;
  nodeCount: number;
  specifiers: readonly string[];
}

export interface CompiledScript {
  readonly engine: EngineParts;
  readonly source: CompiledSource;
}

export interface LinkedUnit {
  /** Empty for the root. */
  readonly id: string;
  readonly source: CompiledSource;
  /** One for each of the source's specifiers. */
  readonly imports: LinkedUnit[];
}

export interface LinkedScript {
  readonly engine: EngineParts;
  readonly root: LinkedUnit;
  /** In the order in which they were first met. */
  readonly modules: readonly LinkedUnit[];
  readonly graphHash: string;
  readonly scriptHash: string;
}

export type CompileResult =
  { ok: true; script: CompiledScript } | { ok: false; diagnostics: Diagnostic[]; incomplete: boolean };

export function rootSource(program: CompiledScript | LinkedScript): CompiledSource {
  return "root" in program ? program.root.source : program.source;
}

export function compileSource(backend: BackendDriver, text: string): CompiledSource | SyntaxFault {
  try {
    const program = parse(text);
    const { nodeCount, textBytes, imports } = program;
    const loaded = backend.load(program);
    const heapBytes = loaded.heapBytes + HEAP_BYTES.node * (nodeCount + 1) + textBytes;
    return { ...loaded, heapBytes, hash: sha256(text), bytes: byteLength(text), nodeCount, specifiers: imports };
  } catch (error) {
    if (error instanceof SyntaxFault) return error;
    throw error;
  }
}

export function compileScript(engine: EngineParts, text: string): CompileResult {
  const source = compileSource(engine.backend, text);
  if (source instanceof SyntaxFault)
    return { ok: false, diagnostics: [source.diagnostic], incomplete: source.incomplete };
  return { ok: true, script: { engine, source } };
}
