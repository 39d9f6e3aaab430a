/** The parts of a starter that come from the contract itself, so that they cannot fall behind it. */
import * as z from "zod";
import { HOST_METHODS, HostFailure } from "../../adapter/host.ts";
import { Order, OrderReport } from "../../adapter/orders.ts";
import { STEPS } from "../../adapter/steps.ts";
import { HANDSHAKE } from "../../adapter/wire/handshake.ts";
import { PROTOCOL_VERSION } from "../../adapter/wire/protocol.ts";
import { RustTypes } from "./rust-types.ts";
import { comment, pascalCase, snakeCase } from "./text.ts";

/** The steps that have nothing to do with an engine, which the templates spell out. */
const WRITTEN = new Set(["describe", "reset", "setProcessEnv"]);
const STARTER_PHASE = 2;

const steps = Object.entries(STEPS).map(([name, { phase, params, result, ...traits }]) => ({
  name,
  params,
  result,
  summary: `Phase ${phase}. ${params.description ?? result.description}`,
  stubbed: phase <= STARTER_PHASE && !WRITTEN.has(name) && !("optional" in traits),
  phase,
}));
const stubs = steps.filter(({ stubbed }) => stubbed).sort((a, b) => a.phase - b.phase);

function rustMessages(): string {
  const types = new RustTypes();
  types.named(HANDSHAKE.params, "HandshakeParams");
  types.named(HANDSHAKE.result, "HandshakeResult");
  const stepLines = steps.map(({ name, params, result, summary }) => {
    const signature = `(${types.named(params, `${pascalCase(name)}Params`)}) -> ${types.named(result, `${pascalCase(name)}Result`)}`;
    return `${comment(summary, "    /// ")}    ${snakeCase(name)}${signature} = "${name}";\n`;
  });
  const hostLines = Object.entries(HOST_METHODS).map(([name, { params, value }]) => {
    const signature = `(${types.named(params, `${pascalCase(name)}Params`)}) -> ${types.named(value, `${pascalCase(name)}Value`)}`;
    return `    ${snakeCase(name)}${signature} = "${name}";\n`;
  });
  for (const [name, schema] of Object.entries({ HostFailure, Order, OrderReport })) types.named(schema, name);
  return [
    `pub const PROTOCOL_VERSION: i32 = ${PROTOCOL_VERSION};`,
    `steps! {\n${stepLines.join("")}}`,
    `host_methods! {\n${hostLines.join("")}}`,
    ...types.declarations,
  ].join("\n\n");
}

function rustStubs(): string {
  const methods = stubs.map(({ name, summary }) => {
    const type = pascalCase(name);
    const signature = `fn ${snakeCase(name)}(&self, _params: ${type}Params) -> Step<${type}Result>`;
    return `${comment(summary, "    /// ")}    ${signature} {\n        Err(Failure::Unwritten)\n    }`;
  });
  return methods.join("\n\n").trimStart();
}

function typescriptStubs(): string {
  const members = stubs.map(({ name, params, summary }) => {
    const fields = params instanceof z.ZodObject ? Object.keys(params.shape).join(", ") : "";
    return `${comment(summary, "  // ")}  // ({ ${fields} }, host) => …\n  ${name}: unwritten,`;
  });
  return members.join("\n\n").trimStart();
}

/** What stands in a template in place of a line that ends in `// capconf:NAME`. */
export const GENERATED: Record<string, () => string> = {
  "rust-messages": rustMessages,
  "rust-stubs": rustStubs,
  "typescript-stubs": typescriptStubs,
};
