import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Tree } from "../../fakes/tree.ts";
import { snapshotTree, writeTree } from "../../harness/disk.ts";
import type { AdapterError, CapabilityCallContext } from "../../impl/capabilities/traits.ts";
import { openOsDirectory, supportsDescriptorPaths } from "../../impl/os/index.ts";

const context = { checkControl() {} } as CapabilityCallContext;
const READ = { kind: "ReadExisting" } as const;

function mount(files: Tree) {
  const folder = mkdtempSync(join(tmpdir(), "capconf-test-"));
  writeTree(folder, files);
  const handle = openOsDirectory(folder, 1n, "FollowWithinRoot");
  onTestFinished(() => {
    handle.close();
    rmSync(folder, { recursive: true });
  });
  const read = (name: string, maxBytes: number) => {
    const file = handle.openFile(context, [name], READ);
    try {
      return Buffer.from(file.readToEnd(context, maxBytes)).toString();
    } finally {
      file.close?.();
    }
  };
  return { folder, handle, read };
}

function failure(operation: () => unknown): string {
  try {
    operation();
    return "none";
  } catch (error) {
    const { failure } = error as AdapterError;
    return failure.kind === "Host" ? failure.error.code : failure.kind;
  }
}

describe.runIf(supportsDescriptorPaths())("the reference's OS handle", () => {
  it("refuses a FIFO without opening it", () => {
    const { folder, handle, read } = mount({});
    execFileSync("mkfifo", [join(folder, "p")]);
    expect(failure(() => read("p", 9))).toBe("not_a_file");
    expect(failure(() => handle.openFile(context, ["p"], { kind: "Upsert", mode: "Append" }))).toBe("not_a_file");
    expect(failure(() => handle.list(context, ["p"], 9))).toBe("not_a_directory");
    expect(handle.metadata(context, ["p"], true).kind).toBe("Other");
  });

  it("stops one past its limits, however large the file", () => {
    const long = "0123456789".repeat(20_000);
    const { folder, handle, read } = mount({ f: "1234", empty: "", long, sparse: "" });
    truncateSync(join(folder, "sparse"), 2 ** 36);
    expect([read("f", 4), read("empty", 0), read("long", Number.POSITIVE_INFINITY)]).toEqual(["1234", "", long]);
    expect([failure(() => read("f", 3)), failure(() => read("sparse", 4))]).toEqual(["Control", "Control"]);
    expect(handle.list(context, [], 4)).toHaveLength(4);
    expect(failure(() => handle.list(context, [], 3))).toBe("Control");
  });

  it("refuses to list a name that is not UTF-8", () => {
    const { folder, handle } = mount({});
    writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), Buffer.of(0xff)]), "");
    expect(failure(() => handle.list(context, [], 9))).toBe("invalid_encoding");
  });

  it("replaces nothing unless asked, and leaves nothing behind a failed rename", () => {
    const files = { f: "f", g: "g", "d/x": "x" };
    const { folder, handle } = mount(files);
    expect(failure(() => handle.rename(context, ["f"], handle, ["g"], false))).toBe("already_exists");
    expect(failure(() => handle.rename(context, ["d"], handle, ["d", "inner"], false))).toBe("io_error");
    expect(failure(() => handle.remove(context, [], "EmptyDirectory"))).toBe("io_error");
    expect(snapshotTree(folder)).toEqual(files);
  });

  it("leaks no descriptor, and uses none once closed", () => {
    const { handle, read } = mount({ "d/f": "x", l: { link: "d/f" }, loop: { link: "loop" } });
    const before = readdirSync("/proc/self/fd").length;
    expect([read("l", 9), failure(() => read("loop", 9))]).toEqual(["x", "symlink_loop"]);
    expect(readdirSync("/proc/self/fd")).toHaveLength(before);
    handle.close();
    expect(failure(() => read("l", 9))).toBe("closed");
  });
});

it("answers SecureResolutionUnsupported on another platform", () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  const { read } = mount({ f: "x" });
  platform.mockRestore();
  expect(failure(() => read("f", 9))).toBe("SecureResolutionUnsupported");
});
