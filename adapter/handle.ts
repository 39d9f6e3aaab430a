/** The calls that the kit makes on a directory handle that has no engine around it: CAP 8.3's trait, over the wire. */
import * as z from "zod";
import { Bytes, Empty, Handle, U64 } from "./data.ts";
import { OpenFileRequest } from "./host.ts";
import { ENTRY_KINDS, SYMLINK_POLICIES } from "./names.ts";

const Path = z.array(z.string());
const at = { root: Handle, path: Path };

export const HANDLE_METHODS = {
  openRoot: {
    params: z.object({ root: Handle, folder: z.string(), symlinkPolicy: z.enum(SYMLINK_POLICIES) }),
    result: Empty,
  },
  closeRoot: { params: z.object({ root: Handle }), result: Empty },
  /** Opens the file, writes `write` or else reads to the end, and closes it. */
  openFile: {
    params: z.object({ ...at, request: OpenFileRequest, write: Bytes.optional() }),
    result: z.object({ bytes: Bytes.optional() }),
  },
  createDir: { params: z.object(at), result: Empty },
  metadata: {
    params: z.object({ ...at, followFinal: z.boolean() }),
    result: z.object({ kind: z.enum(ENTRY_KINDS), sizeBytes: U64 }),
  },
  list: { params: z.object(at), result: z.object({ names: z.array(z.string()) }) },
  remove: { params: z.object({ ...at, kind: z.string() }), result: Empty },
  rename: {
    params: z.object({ root: Handle, from: Path, toRoot: Handle, to: Path, replace: z.boolean() }),
    result: Empty,
  },
} as const;

/** May stand in place of any result. */
export const HandleRefusal = z.object({ refused: z.string() });

export type HandleMethod = keyof typeof HANDLE_METHODS;
export type HandleParams<M extends HandleMethod> = z.infer<(typeof HANDLE_METHODS)[M]["params"]>;
export type HandleResult<M extends HandleMethod> = z.infer<(typeof HANDLE_METHODS)[M]["result"]>;

/** Its replies are still unchecked. */
export type HandleProcess = { [M in HandleMethod]: (params: HandleParams<M>) => Promise<unknown> };
