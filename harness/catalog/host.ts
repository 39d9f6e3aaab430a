/** The two pieces of host that most rows here share. */
import { FS_OPERATIONS } from "../../adapter/names.ts";
import type { Tree } from "../../fakes/tree.ts";
import type { FunctionSpec, Grants } from "../rows/schema.ts";
import { mount } from "./operations.ts";

export const FETCH: FunctionSpec[] = [{ name: "fetch" }];

export function folder(files: Tree): Grants {
  return { mounts: { default: mount(FS_OPERATIONS, files) } };
}
