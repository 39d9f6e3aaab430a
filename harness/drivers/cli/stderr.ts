/** Reads a command's stderr, where a launcher's lines, warnings and errors mix and few texts are fixed. */

/** An uncaught error or a compile diagnostic. A REPL may put a label before it. */
export const ERROR_LINE: RegExp = /(\d+)行目: (.*)/;

/** Cargo repeats the compiler's warnings on each run, and ends with the command that it starts. */
const CARGO_PREAMBLE = /^(?:.*\n)*? +Running `[\s\S]*?`\n/;
const NPM_NOTICE = /^npm (warn|notice) .*\n/gim;

/** `words` are those that follow the command, which a launcher may echo. */
export function withoutLauncherLines(stderr: string, words: string[]): string {
  const isEcho = (line: string): boolean => words.length > 1 && line.trimEnd().endsWith(` ${words.join(" ")}`);
  const lines = stderr.replace(CARGO_PREAMBLE, "").replace(NPM_NOTICE, "").split("\n");
  return lines.filter((line) => !isEcho(line)).join("\n");
}

/** The lines that hold words, less their numbers: a logger's time or process ID differs from run to run. */
export function wordedLines(stderr: string): string[] {
  return stderr
    .split(/\r?\n/)
    .filter((line) => /\p{L}/u.test(line))
    .map((line) => line.replace(/\d+/g, "0"));
}

/** The lines of `stderr` that a control run does not account for. */
export function linesBeyond(stderr: string, control: string): string[] {
  const unmatched = wordedLines(control);
  return wordedLines(stderr).filter((line) => {
    const index = unmatched.indexOf(line);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

/** Enough of each message template to tell its kind. A later revision's wording of `sandbox` is among them. */
const KINDS: Record<string, RegExp> = {
  capability: /^host function の実行が許可されていません/,
  sandbox: /^ファイル(システム)?操作が許可されていません/,
  host: /^host function の実行に失敗しました/,
  io: /^標準出力への書き込みに失敗しました/,
  argument: /引数個数が一致しません|の引数が不足しています|^exit の終了コードは/,
  name: /^未定義の変数/,
  overflow: /^スタックオーバーフロー|ネストが深すぎます/,
  import: /^import に失敗しました/,
  builtin_type: /の第 \d+ 引数/,
  type: /^(比較)?演算子 |^インデックス.+できない型です|^呼び出せない型です/,
  index: /のインデックスが範囲外です/,
  zero_division: /^ゼロ除算/,
  int_overflow: /^整数オーバーフロー/,
  budget: /上限を超えました|^ステップ上限に達しました/,
};

export interface ReportedError {
  line: number;
  message: string;
  frames: number;
  /** Absent where the message follows no template. */
  kind: string | undefined;
}

export function reportedError(stderr: string): ReportedError | undefined {
  const [, line, message] = ERROR_LINE.exec(stderr) ?? [];
  if (message === undefined) return undefined;
  const kind = Object.keys(KINDS).find((name) => KINDS[name]?.test(message));
  return { line: Number(line), message, frames: stderr.match(/^ +in .+\(\)/gm)?.length ?? 0, kind };
}
