import { describe, expect, it } from "vitest";
import type { HostMethod } from "../../adapter/host.ts";
import { toHex } from "../../fakes/bytes.ts";
import { BAD_ENTRY_NAMES, FakeDirectory, type FakeDirectoryOptions } from "../../fakes/directory.ts";
import { FakeHost } from "../../fakes/host.ts";

function mount(options: Partial<FakeDirectoryOptions>, host = new FakeHost(), target = "dir") {
  const fake = host.add(target, new FakeDirectory({ files: {}, symlinkPolicy: "DenyAll", ...options }));
  // biome-ignore lint/suspicious/noExplicitAny: each test knows which reply it expects
  const call = (method: HostMethod, params: object): any => host.call(method, { target, ...params } as never);
  const open = (path: string, request: object = { kind: "ReadExisting" }) =>
    call("dir.openFile", { path: path.split("/"), request });
  return { host, fake, call, open };
}

describe("the fake directory", () => {
  it("gives back its input until it is used, and the same tree afterwards", () => {
    const files = JSON.parse('{"d/f":"x","e":{"dir":true},"l":{"link":"d"},"b":{"hex":"ff"},"__proto__":"p"}');
    const { fake, open } = mount({ files, outside: { "out/f": "y" } });
    expect(fake.snapshot()).toBe(files);
    expect(open("missing")).toEqual({ status: "notFound" });
    expect(Object.entries(fake.snapshot())).toEqual(Object.entries(files));
    expect(fake.snapshotOutside()).toEqual({ "out/f": "y" });
  });

  it("stops a read or a listing one past its limit", () => {
    const { call, open } = mount({ files: { f: "1234", g: "" } });
    const read = (maxBytes: string) => call("file.readToEnd", { target: open("f").value.file, maxBytes });
    expect(read("4").value.bytes).toBe(toHex("1234"));
    expect(read("3").stop.failure).toMatchObject({ resource: "HostResponseBytes", limit: "3", requested: "4" });
    expect(call("dir.list", { path: [], maxEntries: "2" }).value.entries).toHaveLength(2);
    expect(call("dir.list", { path: [], maxEntries: "1" }).stop.kind).toBe("BudgetExceeded");
  });

  it("holds a file handle to the mode that it was opened in", () => {
    const { call, open, fake } = mount({ files: { f: "old" } });
    expect(call("file.write", { target: open("f").value.file, bytes: "00" }).status).toBe("hostError");
    const target = open("f", { kind: "Upsert", mode: "Append" }).value.file;
    expect(call("file.readToEnd", { target, maxBytes: null }).status).toBe("hostError");
    expect(fake.snapshot()).toEqual({ f: "old" });
  });

  it("keeps an open file on its inode when its folder is swapped for a link", () => {
    const { call, open, fake } = mount({ files: { "d/f": "" }, outside: { "out/f": "canary" } });
    const target = open("d/f", { kind: "Upsert", mode: "Truncate" }).value.file;
    fake.move("d", "aside");
    fake.change({ d: { link: "../out" } });
    call("file.write", { target, bytes: toHex("new") });
    expect(fake.snapshot()).toEqual({ "aside/f": "new", d: { link: "../out" } });
    expect(fake.snapshotOutside()).toEqual({ "out/f": "canary" });
  });

  it("renames a folder into another fake", () => {
    const from = mount({ files: { "d/f": "x" } });
    const to = mount({}, from.host, "other");
    expect(from.call("dir.rename", { from: ["d"], toDirectory: "other", to: ["e"], replace: false }).status).toBe("ok");
    expect([from.fake.snapshot(), to.fake.snapshot()]).toEqual([{}, { "e/f": "x" }]);
  });

  it("refuses a link under each spelling when it folds case", () => {
    const { open } = mount({ files: { "\u00e9": { link: "../out/f" }, f: "x" }, variant: "case-folding" });
    expect(open("F").status).toBe("ok");
    for (const alias of ["\u00c9", "e\u0301"]) expect(open(alias).error.code).toBe("symlink_refused");
  });

  it("touches nothing when secure resolution is unsupported", () => {
    const { open, fake } = mount({ variant: "secure-resolution-unsupported" });
    expect(open("f", { kind: "Upsert", mode: "Truncate" })).toEqual({ status: "secureResolutionUnsupported" });
    expect(fake.snapshot()).toEqual({});
  });

  it.each(Object.entries(BAD_ENTRY_NAMES))("lists a forbidden name as %s", (variant, name) => {
    const { call } = mount({ variant: variant as keyof typeof BAD_ENTRY_NAMES });
    expect(call("dir.list", { path: [], maxEntries: null }).value.entries).toEqual([{ name, kind: "File" }]);
  });
});
