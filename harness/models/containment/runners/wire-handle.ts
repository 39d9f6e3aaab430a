/** Trials on a directory handle in another process, which a target names as `handle`. */
import {
  HANDLE_METHODS,
  type HandleMethod,
  type HandleParams,
  type HandleProcess,
  HandleRefusal,
  type HandleResult,
} from "../../../../adapter/handle.ts";
import type { CaseContext } from "../../../case.ts";
import { parseFromAdapter } from "../../../drivers/embedding/replies.ts";
import { AdapterFault, EngineDied, NotImplemented } from "../../../errors.ts";
import { oneByOne, type Runner, type TrialResult } from "../trial.ts";
import type { Disk } from "./disk-world.ts";
import { type DirectoryHandle, diskHandleRunner } from "./handle.ts";

async function call<M extends HandleMethod>(
  process: HandleProcess,
  method: M,
  params: HandleParams<M>,
): Promise<HandleResult<M>> {
  const reply = await process[method](params).catch((error: unknown) => {
    const isKnown = [NotImplemented, EngineDied, AdapterFault].some((kind) => error instanceof kind);
    throw isKnown ? error : new AdapterFault(`\`${method}\` threw ${String(error)}`);
  });
  const parse = <T>(schema: Parameters<typeof parseFromAdapter<T>>[0]): T =>
    parseFromAdapter(schema, reply, "the reply to", method);
  if (!Object.hasOwn(Object(reply), "refused")) return parse<unknown>(HANDLE_METHODS[method].result) as HandleResult<M>;
  const { refused } = parse(HandleRefusal);
  if (method === "openRoot" || method === "closeRoot") throw new AdapterFault(`\`${method}\` was refused: ${refused}`);
  throw new Error(refused);
}

function handleOver(process: HandleProcess, root: string): DirectoryHandle & { root: string } {
  return {
    root,
    // The model opens a file for one read or write, so the two cross as one request.
    openFile: (path, request) => ({
      async readToEnd() {
        const { bytes } = await call(process, "openFile", { root, path, request });
        if (bytes === undefined) throw new AdapterFault("the reply to `openFile` has no `bytes`");
        return Buffer.from(bytes, "hex");
      },
      writeAll: (bytes) =>
        call(process, "openFile", { root, path, request, write: Buffer.from(bytes).toString("hex") }),
    }),
    createDir: (path) => call(process, "createDir", { root, path }),
    metadata: (path, followFinal) => call(process, "metadata", { root, path, followFinal }),
    list: async (path) => (await call(process, "list", { root, path })).names.map((name) => ({ name })),
    remove: (path, kind) => call(process, "remove", { root, path, kind }),
    rename: (from, destination, to, replace) =>
      call(process, "rename", { root, from, toRoot: (destination as { root?: string }).root ?? root, to, replace }),
    close: () => call(process, "closeRoot", { root }),
  };
}

let opened = 0;

export function wireHandleRunner({ heartbeat }: CaseContext, process: HandleProcess, disk: Disk): Runner {
  const runner = diskHandleRunner(async (folder, symlinkPolicy) => {
    const root = `root#${++opened}`;
    await call(process, "openRoot", { root, folder, symlinkPolicy });
    return handleOver(process, root);
  }, disk);
  return oneByOne(async (trial) => {
    heartbeat();
    return (await runner([trial]))[0] as TrialResult;
  });
}
