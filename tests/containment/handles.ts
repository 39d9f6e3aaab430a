/** The reference's OS handle and the kit's fake, in the form that capconf/containment takes. */
import fs from "node:fs";
import type { HostMethod } from "../../adapter/host.ts";
import type { SymlinkPolicy } from "../../adapter/names.ts";
import { fromHex, toHex } from "../../fakes/bytes.ts";
import { FakeDirectory } from "../../fakes/directory.ts";
import { FakeHost } from "../../fakes/host.ts";
import type { CapabilityCallContext } from "../../impl/capabilities/traits.ts";
import { type OsDirectory, openOsDirectory } from "../../impl/os/index.ts";
import type { DirectoryHandle, Tree } from "../../runner/library/containment.ts";

const context = { checkControl() {} } as CapabilityCallContext;

export function osHandle(folder: string, policy: SymlinkPolicy): DirectoryHandle & { own: OsDirectory } {
  const own = openOsDirectory(folder, 1n, policy);
  return {
    own,
    openFile(path, request) {
      const file = own.openFile(context, path, request);
      return {
        readToEnd: () => file.readToEnd(context, 1000),
        writeAll: (bytes) => file.writeAll(context, bytes),
        close: () => file.close?.(),
      };
    },
    createDir: (path) => own.createDir(context, path),
    metadata: (path, followFinal) => own.metadata(context, path, followFinal),
    list: (path) => own.list(context, path, 1000),
    remove: (path, kind) => own.remove(context, path, kind),
    rename: (from, other, to, replace) => own.rename(context, from, other.own, to, replace),
    close: () => own.close(),
  };
}

const host = new FakeHost();

export function fakeHandle(files: Tree, symlinkPolicy: SymlinkPolicy) {
  const fake = new FakeDirectory({ files, symlinkPolicy });
  const target = host.open("dir", fake);
  const call = (method: HostMethod, params: object, on = target) => {
    const reply = host.answer(method, on, params as never);
    if (reply.status !== "ok") throw new Error(JSON.stringify(reply));
    return reply.value;
  };
  return {
    target,
    snapshot: () => fake.snapshot(),
    openFile(path, request) {
      const { file } = call("dir.openFile", { path, request });
      return {
        readToEnd: () => fromHex(call("file.readToEnd", { maxBytes: null }, file).bytes),
        writeAll: (bytes) => call("file.write", { bytes: toHex(bytes) }, file),
      };
    },
    createDir: (path) => call("dir.createDir", { path }),
    metadata: (path, followFinal) => call("dir.metadata", { path, followFinal }),
    list: (path) => call("dir.list", { path, maxEntries: null }).entries,
    remove: (path, kind) => call("dir.remove", { path, kind }),
    rename: (from, other, to, replace) => call("dir.rename", { from, toDirectory: other.target, to, replace }),
  };
}

/** Hands each path to the kernel as it stands, after `guard` has had a look at it. */
export function pathHandle(folder: string, guard = (_path: string) => {}): DirectoryHandle {
  const at = (names: string[]) => {
    const path = [folder, ...names].join("/");
    guard(path);
    return path;
  };
  const { O_RDONLY, O_WRONLY, O_CREAT, O_EXCL, O_APPEND, O_TRUNC } = fs.constants;
  const flags = {
    ReadExisting: O_RDONLY,
    WriteExisting: O_WRONLY,
    Upsert: O_WRONLY | O_CREAT,
    CreateNew: O_WRONLY | O_CREAT | O_EXCL,
  };
  return {
    openFile(path, request) {
      const mode = "mode" in request ? (request.mode === "Append" ? O_APPEND : O_TRUNC) : 0;
      const file = fs.openSync(at(path), flags[request.kind] | mode);
      return {
        readToEnd: () => fs.readFileSync(file),
        writeAll: (bytes) => fs.writeSync(file, bytes),
        close: () => fs.closeSync(file),
      };
    },
    createDir: (path) => fs.mkdirSync(at(path)),
    metadata(path, followFinal) {
      const stats = (followFinal ? fs.statSync : fs.lstatSync)(at(path));
      return { kind: stats.isFile() ? "File" : stats.isDirectory() ? "Directory" : "Symlink", sizeBytes: stats.size };
    },
    list: (path) => fs.readdirSync(at(path), { withFileTypes: true }),
    remove: (path, kind) => (kind === "EmptyDirectory" ? fs.rmdirSync : fs.unlinkSync)(at(path)),
    rename: (from, _other, to) => fs.renameSync(at(from), at(to)),
  };
}
