/** What the reference's command does where no specification says, and so no case looks. */
import { describe, expect, test } from "vitest";
import { runCli } from "../../harness/drivers/cli/driver.ts";
import { mountOptions } from "../../harness/drivers/cli/invocation.ts";
import { contextFor, REFERENCE, shell } from "./harness.ts";

const run = (invocation, command = REFERENCE) => runCli(contextFor(command), { testsOptions: true, ...invocation });

describe.skipIf(process.platform !== "linux")("the reference's command", () => {
  test.each([
    ["--fs-root d=", { options: mountOptions("d", "", ["read"]) }],
    ["--allow-clock=no", { options: ["--allow-clock=no"] }],
    ["--allow-env の値", { options: ["--allow-env", "--allow-clock"] }],
    ["TSUMUGI_MAX_STEPS", { env: { TSUMUGI_MAX_STEPS: "-1" } }],
    ["上限", { script: undefined, arguments: ["/dev/zero"] }],
  ])("refuses and names %s", async (cause, invocation) => {
    const { code, stdout, stderr } = await run({ script: "print(1)", ...invocation });
    expect({ code, stdout, first: stderr.split("\n")[0] }).toEqual({
      code: 1,
      stdout: "",
      first: expect.stringContaining(cause),
    });
  });

  test("runs a script saved with a BOM and CRLF, and passes a real U+FFFD", async () => {
    const script = "\ufeffprint(args())\r\nprint(input())\r\n";
    const { stdout } = await run({ script, arguments: ["\ufffd"], options: ["--allow-script-stdin"], stdin: "a\r\n" });
    expect(stdout).toBe('["\ufffd"]\na\n');
  });

  test("shares stdin between the REPL and input()", async () => {
    const { stdout } = await run({
      options: ["--allow-script-stdin"],
      stdin: 'let a = input()\nline\nprint(a + "!")\n',
    });
    expect(stdout).toContain("line!");
  });

  test("reports a full stdout as the script's error", async () => {
    const { code, stderr } = await run({ script: "print(1)" }, shell('tsumugi "$@" >/dev/full'));
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^1行目: /) });
  });
});
