import { CapabilitySet, describeOutcome, Engine } from "../../impl/engine.ts";

export const BACKENDS = ["tree", "vm"];

/** An engine with one context, whose scripts may print. */
export function session(backend, options = {}) {
  const engine = new Engine({ backend, allowExperimental: true, ...options });
  const context = engine.createContext();
  let stdout = "";
  const output = {
    policyId: 1n,
    writeAll(_context, bytes) {
      stdout += Buffer.from(bytes).toString();
    },
    flush() {},
  };

  function prepare(source, { limits, grant = (builder) => builder, ...rest } = {}) {
    const compiled = engine.compile("test", source);
    if (!compiled.ok) throw new Error(compiled.diagnostics[0].safeMessage);
    const capabilities = grant(CapabilitySet.builder().stdout(output)).build();
    stdout = "";
    return [compiled.script, context, { executionId: 1n, capabilities, budget: { limits }, ...rest }];
  }

  return {
    engine,
    context,
    stdout: () => stdout,
    start: (source, request) => engine.start(...prepare(source, request)),
    run(source, request) {
      const result = engine.run(...prepare(source, request));
      const { outcome } = result;
      const error = outcome.kind === "Completed" ? "" : describeOutcome(outcome);
      return { ...result, stdout, text: stdout + error };
    },
  };
}

export function run(backend, source, request) {
  return session(backend).run(source, request);
}

/** Statements are written with `;` between them, which the language itself does not have. */
export function lines(source) {
  return source.replaceAll("; ", "\n");
}
