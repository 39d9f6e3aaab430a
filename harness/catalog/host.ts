/** Pieces of the host that many rows share. */

import type { HostMethod } from "../../adapter/host.ts";
import { FS_OPERATIONS } from "../../adapter/names.ts";
import type { Tree } from "../../fakes/tree.ts";
import type { Trial } from "../rows/index.ts";
import type { FunctionSpec, Grants } from "../rows/schema.ts";
import { mount } from "./operations.ts";

export const FETCH: FunctionSpec[] = [{ name: "fetch" }];
export const WITH_FETCH: Pick<Trial, "register" | "grant"> = { register: FETCH, grant: { functions: ["fetch"] } };

/** The host methods that serve an import. */
export const LINK_METHODS: HostMethod[] = ["resolver.resolve", "source.readChunk"];

export function folder(files: Tree): Grants {
  return { mounts: { default: mount(FS_OPERATIONS, files) } };
}

/** A mount whose folder `d` holds empty files with these names. */
export function folderListing(names: string[]): Grants {
  return folder(Object.fromEntries(names.map((name) => [`d/${name}`, ""])));
}
