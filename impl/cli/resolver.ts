/** The resolver behind --allow-import-root: `@NAME/...`, read through that root's handle. */
import { AdapterError, type DirectoryHandle, type ModuleResolver, type ModuleSource, parsePath } from "../engine.ts";
import { policyIdOf } from "./adapters.ts";
import { MAX_SOURCE_BYTES } from "./source.ts";

function sourceOf(bytes: Uint8Array): ModuleSource {
  let offset = 0;
  return {
    readChunk(_context, maxBytes) {
      const chunk = bytes.subarray(offset, offset + maxBytes);
      offset += chunk.length;
      return chunk.length > 0 ? chunk : null;
    },
  };
}

export function importResolver(roots: Map<string, DirectoryHandle>): ModuleResolver {
  const rootOf = (specifier: string): DirectoryHandle | undefined => roots.get(/^@([^/]+)/.exec(specifier)?.[1] ?? "");
  return {
    policyId: policyIdOf(...[...roots.values()].map(({ policyId }) => String(policyId))),
    covers: (specifier) => rootOf(specifier) !== undefined,
    resolve(context, { specifier }) {
      const [root, target] = [rootOf(specifier), parsePath(specifier)];
      if (!root || typeof target === "string") throw AdapterError.host("invalid_import_specifier", "malformed path");
      const file = root.openFile(context, target.path, { kind: "ReadExisting" });
      try {
        return { id: specifier, source: sourceOf(file.readToEnd(context, MAX_SOURCE_BYTES)), classification: "Public" };
      } finally {
        file.close?.();
      }
    },
  };
}
