/** What may be recorded of a host function's values (CAP 11.3): never their content, nor a hash of it. */
import type { AuditValuePolicy } from "../../adapter/names.ts";
import { byteLength } from "../values/text.ts";
import type { HostFunctionDescriptor, HostValue } from "./traits.ts";

const OMITTED = "<omitted>";
const SCALAR_TYPES: Record<string, string> = { boolean: "Bool", bigint: "Int", number: "Float" };

export function argumentPolicy({ argumentAudit }: HostFunctionDescriptor, index: number): AuditValuePolicy {
  return argumentAudit[index] ?? "Omit";
}

export function payloadClassOf(policy: AuditValuePolicy): "Secret" | "Body" {
  return policy === "Omit" ? "Secret" : "Body";
}

function shapeOf(value: HostValue): { type: string; length?: number } {
  if (value === null) return { type: "Null" };
  if (typeof value === "string") return { type: "Str", length: byteLength(value) };
  if (typeof value !== "object") return { type: SCALAR_TYPES[typeof value] as string };
  if (Array.isArray(value)) return { type: "List", length: value.length };
  if (value instanceof Map) return { type: "Dict", length: value.size };
  return { type: value.type === "fn" ? "Fn" : "Error" };
}

function redact(value: HostValue, policy: AuditValuePolicy): string {
  if (policy === "Omit") return OMITTED;
  const { type, length } = shapeOf(value);
  if (policy === "TypeOnly" || length === undefined) return type;
  return `${type}(length ${length})`;
}

export function redactCall(
  descriptor: HostFunctionDescriptor,
  args: readonly HostValue[],
  result: HostValue,
): { arguments: string[]; result: string } {
  return {
    arguments: args.map((value, index) => redact(value, argumentPolicy(descriptor, index))),
    result: redact(result, descriptor.resultAudit),
  };
}
