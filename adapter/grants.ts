/** What a host hands to an engine: capabilities (CAP 3, 5, 8.1) and host function descriptors (CAP 11.1). */
import * as z from "zod";
import { Count, Handle, U64, U128 } from "./data.ts";
import { ALL_FS_OPERATIONS, AUDIT_VALUE_POLICIES, CLASSIFICATIONS, SYMLINK_POLICIES } from "./names.ts";

const cooperative = z
  .boolean()
  .optional()
  .describe("Phase 4: register the proxy as a cooperative adapter, so that it may answer `pending`.");

const proxied = { fake: Handle.describe("The `target` of each host call."), policyId: U128, cooperative };

export const Directory = z
  .object({
    handle: Handle.describe("Mounts that name the same handle share one adapter object."),
    osPath: z
      .string()
      .optional()
      .describe("Open the engine's own OS-backed handle on this folder. Absent: proxy to the fake named `handle`."),
    policyId: U128.describe("What the handle itself reports."),
    symlinkPolicy: z.enum(SYMLINK_POLICIES).describe("What the handle itself reports and enforces."),
    cooperative,
  })
  .meta({ id: "Directory" });

export const Mount = z
  .object({
    mount: z.string(),
    policyId: U128,
    operations: z.array(z.enum(ALL_FS_OPERATIONS)),
    symlinkPolicy: z.enum(SYMLINK_POLICIES),
    directory: Directory,
  })
  .meta({ id: "Mount" });

export const EnvironmentEntry = z.object({
  key: z.string(),
  value: z.string(),
  classification: z.enum(CLASSIFICATIONS),
});

export const Grant = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("Environment"), entries: z.array(EnvironmentEntry) }),
    z.object({ kind: z.literal("Clock"), ...proxied }),
    z.object({ kind: z.literal("Stdin"), ...proxied }),
    z.object({ kind: z.literal("Stdout"), ...proxied }),
    z.object({ kind: z.literal("Filesystem"), mounts: z.array(Mount) }),
    z.object({ kind: z.literal("ProcessExit"), policyId: U128 }),
    z.object({ kind: z.literal("ModuleResolver"), ...proxied }),
    z.object({ kind: z.literal("HostFunction"), id: U128 }),
  ])
  .meta({ id: "Grant", description: "One call on the engine's builder. Pass it on unchecked, even if invalid." });

export const Arity = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("Exact"), count: Count }),
  z.object({ kind: z.literal("Range"), min: Count, max: Count }),
]);

export const HostFunctionDescriptor = z
  .object({
    id: U128,
    name: z.string(),
    arity: Arity,
    cost: z.object({ baseFuel: U64, perArgumentFuel: U64, perValueUnitFuel: U64, maxResultBytes: U64.nullable() }),
    argumentAudit: z.array(z.enum(AUDIT_VALUE_POLICIES)),
    resultAudit: z.enum(AUDIT_VALUE_POLICIES),
    mayBlock: z.boolean(),
  })
  .meta({ id: "HostFunctionDescriptor" });

export const HostFunction = z.object({ fake: proxied.fake, descriptor: HostFunctionDescriptor, cooperative });

export type Directory = z.infer<typeof Directory>;
export type Mount = z.infer<typeof Mount>;
export type EnvironmentEntry = z.infer<typeof EnvironmentEntry>;
export type Grant = z.infer<typeof Grant>;
export type Arity = z.infer<typeof Arity>;
export type HostFunctionDescriptor = z.infer<typeof HostFunctionDescriptor>;
export type HostFunction = z.infer<typeof HostFunction>;
