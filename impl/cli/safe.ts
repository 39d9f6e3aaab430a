/** The safe profile: stdout, and whatever the options grant (CAP 14.1, 14.2). */
import { CapabilitySet, type DirectoryHandle, FilesystemCapability } from "../engine.ts";
import { clock, EXIT_POLICY_ID, input, openRoot, output } from "./adapters.ts";
import { snapshotOf } from "./environment.ts";
import type { Options } from "./options.ts";
import { importResolver } from "./resolver.ts";

export function safeProfile({ switches, envKeys, mounts, importRoots }: Options): CapabilitySet {
  const builder = CapabilitySet.builder();
  if (!switches.has("--deny-stdout")) builder.stdout(output);
  if (switches.has("--allow-clock")) builder.clock(clock);
  if (switches.has("--allow-script-stdin")) builder.stdin(input);
  if (switches.has("--allow-exit")) builder.processExit(EXIT_POLICY_ID);
  if (envKeys.length > 0) builder.environment(snapshotOf(envKeys));
  if (mounts.length > 0) {
    const roots = mounts.map(({ name, path, operations }) => openRoot(name, path, operations, "DenyAll"));
    builder.filesystem(new FilesystemCapability(roots));
  }
  if (importRoots.size > 0) {
    const handles = new Map<string, DirectoryHandle>();
    for (const [name, path] of importRoots) handles.set(name, openRoot(name, path, ["Import"], "DenyAll").adapter);
    builder.moduleResolver(importResolver(handles));
  }
  return builder.build();
}
