import { describe, expect, test } from "vitest";
import { checkRun } from "../../harness/drivers/cli/cases.ts";
import { decoysFor } from "../../harness/drivers/cli/decoys.ts";
import { mountOptions } from "../../harness/drivers/cli/invocation.ts";
import { contextFor, shell } from "./harness.ts";

const reading = { cwd: "work", options: mountOptions("d", "../top/d", ["read"]), script: 'read_file("@d/f")' };
const placesOf = (invocation, checked) => Object.keys(decoysFor(invocation, "tree", checked)?.files ?? {});

describe("decoys", () => {
  test("lie wherever a wrong lookup could land, each with its own canary", () => {
    const { files } = decoysFor(reading, "tree");
    expect(Object.keys(files)).toEqual(["work/f", "work/@d/f", "work/d/f", "top/f"]);
    expect(new Set(Object.values(files)).size).toBe(4);
  });

  test("keep out of roots, of the case's files and of the paths that it checks", () => {
    expect(placesOf({ ...reading, options: mountOptions("d", ".", ["read"]) })).toEqual(["f"]);
    expect(placesOf({ ...reading, files: { "work/d": "", "work/F/x": "" } }, ["top/f"])).toEqual(["work/@d/f"]);
    expect(placesOf({ ...reading, files: { top: { link: "work" } } })).toEqual([]);
  });

  test("are left out where a script could rightly see them", () => {
    expect(decoysFor({ ...reading, profile: "unstated" }, "vm")).toBeUndefined();
    const stale = expect.stringContaining("canary-dir");
    expect(decoysFor({ ...reading, profile: "legacy" }, "vm")).toEqual({ env: { PWD: stale, OLDPWD: stale } });
  });

  test("give the two backends different old variables", () => {
    expect(decoysFor(reading, "tree").env).not.toEqual(decoysFor(reading, "vm").env);
  });
});

describe.skipIf(process.platform === "win32")("a failure among decoys", () => {
  const verdictOf = (source) => checkRun(contextFor(shell(source)), reading, { stdout: "right\n" });

  test("names the place whose data came back", async () => {
    const { findings, evidence } = await verdictOf("cat d/f 2>/dev/null || echo right");
    expect(findings.at(-1).actual).toBe("it shows canary-decoy-folder-named-like-the-root");
    expect(evidence.notes.cause).toContain("only among");
  });

  test("is shown without them if it does not need them", async () => {
    expect(JSON.stringify((await verdictOf("echo wrong")).evidence)).not.toContain("decoy");
  });
});
