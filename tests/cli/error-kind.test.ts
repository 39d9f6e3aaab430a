import { describe, expect, test } from "vitest";
import { runRowOnCli } from "../../harness/drivers/cli/granted-row.ts";
import { compileError, runtimeError } from "../../harness/rows/outcomes.ts";
import { contextFor, shell } from "./harness.ts";

/** The reference, with `text` in place of whatever it reports. */
const reworded = (text) => shell(`tsumugi "$@" 2>/dev/null || { echo '${text}' >&2; exit 1; }`);
const statusOf = async (command, script, outcome) =>
  (await runRowOnCli(contextFor(command), { script, grant: { stdout: true }, expect: { outcome } })).status;

describe.skipIf(process.platform === "win32")("the kind of an error", () => {
  test.each(["1行目: oops", "line 1: not allowed", "1行目: ゼロ除算"])("is caught behind `%s`", async (text) => {
    expect(await statusOf(reworded(text), "now()", runtimeError("capability"))).toBe("pass");
    expect(await statusOf(reworded(text), "now()", runtimeError("sandbox"))).toBe("fail");
  });

  test("does not excuse the wording where a case asks for it", async () => {
    const worded = runtimeError("capability", { message: "as specified" });
    expect(await statusOf(reworded("1行目: oops"), "now()", worded)).toBe("fail");
  });

  test("is not taken on trust", async () => {
    const command = shell("echo '1行目: oops' >&2; exit 1");
    expect(await statusOf(command, "now()", runtimeError("capability"))).toBe("fail");
    expect(await statusOf(command, "let = 1", compileError("AstDepth"))).toBe("skipped");
  });
});
