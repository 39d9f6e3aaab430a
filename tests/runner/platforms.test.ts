/** What differs on macOS and Windows, as far as Linux can show it. `npm run test:windows` tries the rest. */
import { describe, expect, test } from "vitest";
import { shellArgument } from "../../harness/process/secrets.ts";
import { Supervised } from "../../harness/process/supervised.ts";
import { joinWords, quoteWord, splitWords } from "../../harness/process/words.ts";
import { openPipes } from "../../runner/wire/pipes.ts";
import { folderWith } from "./helpers.ts";

describe("on Windows", () => {
  test.each([
    [String.raw`.\target\debug\tsumugi.exe --vm`, [String.raw`.\target\debug\tsumugi.exe`, "--vm"]],
    [String.raw`"C:\Program Files\x\" \\host\share`, ["C:\\Program Files\\x\\", String.raw`\\host\share`]],
    [String.raw`node 'a b\c.js'`, ["node", String.raw`a b\c.js`]],
  ])("%s keeps its backslashes", (command, words) => {
    expect(splitWords(command, "win32")).toEqual(words);
    expect(splitWords(joinWords(words), "win32")).toEqual(words);
  });

  test.each([
    ["CAP-AT-06/denied", "CAP-AT-06/denied"],
    ["--only", "--only"],
    [String.raw`node dist\cli.js`, String.raw`"node dist\cli.js"`],
    ["a&b,@c", '"a&b,@c"'],
    ["it's $(x)", "'it''s $(x)'"],
    ['a "b"', `'a "b"'`],
  ])("a rerun command has %s as %s", (word, quoted) => expect(quoteWord(word, "win32")).toBe(quoted));

  test("a rerun command takes a secret from PowerShell's variable", () => {
    expect(shellArgument(["TOKEN=hunter2hunter2", "a$b"], {}, "win32")).toMatch(/^"'TOKEN=\$\{env:TOKEN\}' 'a`\$b'"$/);
  });
});

test.skipIf(process.platform === "win32")("as on macOS, a line longer than a FIFO holds goes both ways", async () => {
  const folder = folderWith();
  const line = Array.from({ length: 50_000 }, (_, index) => index).join();
  const chunks: string[] = [];
  let end = () => {};
  const ended = new Promise<void>((resolve) => {
    end = resolve;
  });
  const pipes = await openPipes(folder, { data: (chunk) => chunks.push(chunk.toString()), end }, "darwin");
  pipes.writer.write(line);
  pipes.writer.write("\n");
  const echo = new Supervised(["sh", "-c", 'head -n 1 < "$0" > "$1"', pipes.toAdapter, pipes.fromAdapter], {});
  await echo.ended;
  pipes.opened();
  await ended;
  pipes.close();
  expect(chunks.join("")).toBe(`${line}\n`);
});
