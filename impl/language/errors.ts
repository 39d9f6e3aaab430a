/** The errors that a script can catch, with their canonical messages. None holds a value, a path or OS text. */
import { followsLater } from "../spec.ts";

/** It has no line or trace of its own: the runtime still stands at the fault when a handler is reached. */
export class ScriptError {
  readonly code: string;
  readonly message: string;

  constructor(code: string, message: string) {
    this.code = code;
    this.message = message;
  }
}

function template<Fields extends unknown[]>(code: string, message: (...fields: Fields) => string) {
  return (...fields: Fields): ScriptError => new ScriptError(code, message(...fields));
}

export const errors = {
  capability: template("capability", (name: string) => `host function の実行が許可されていません: ${name}`),
  sandbox: template("sandbox", (operation: string) =>
    followsLater() ? "ファイルシステム操作が許可されていません" : `ファイル操作が許可されていません: ${operation}`,
  ),
  changedModule: template(
    "import",
    (id: string) => `import に失敗しました: 同じモジュールが別の内容で既に展開されています: ${id}`,
  ),
  host: template(
    "host",
    (name: string, category: string) => `host function の実行に失敗しました: ${name} (${category})`,
  ),
  output: template("io", () => "標準出力への書き込みに失敗しました"),

  arity: template(
    "argument",
    (callable: string, expected: string, actual: number) =>
      `${callable} の引数個数が一致しません: 期待 ${expected}, 実際 ${actual}`,
  ),
  callbackArity: template(
    "argument",
    (builtin: string, actual: number) => `${builtin} のコールバック引数個数が一致しません: 期待 1, 実際 ${actual}`,
  ),
  exitRange: template("argument", (code: bigint) => `exit の終了コードは 0 から 255 の範囲で指定してください: ${code}`),
  malformedPath: template("argument", () => "ファイルパスの形式が不正です"),

  undefinedName: template("name", (name: string) => `未定義の変数または関数: ${name}`),
  undefinedTarget: template("name", (name: string) => `未定義の変数に代入: ${name}`),
  callDepth: template("overflow", (limit: number) => `スタックオーバーフロー: 再帰が深すぎます (上限: ${limit})`),
  valueDepth: template("overflow", (limit: number) => `値のネストが深すぎます (上限: ${limit})`),

  argumentType: template(
    "builtin_type",
    (builtin: string, position: number, expected: string, actual: string) =>
      `${builtin} の第 ${position} 引数は ${expected} である必要があります: ${actual}`,
  ),
  listVariable: template("builtin_type", (builtin: string) => `${builtin} の第 1 引数には List 変数を指定してください`),
  emptyPop: template("builtin_type", () => "pop は空の List には使用できません"),

  arithmetic: template(
    "type",
    (operator: string, left: string, right: string) => `演算子 ${operator} は ${left} と ${right} に適用できません`,
  ),
  negation: template("type", (operand: string) => `演算子 - は ${operand} に適用できません`),
  ordering: template(
    "type",
    (operator: string, left: string, right: string) => `比較演算子 ${operator} は ${left} と ${right} に適用できません`,
  ),
  indexType: template(
    "type",
    (subject: string, actual: string) => `${subject} のインデックスは Int である必要があります: ${actual}`,
  ),
  keyType: template("type", (actual: string) => `Dict のキーは Str である必要があります: ${actual}`),
  notIndexable: template("type", (actual: string) => `インデックスアクセスできない型です: ${actual}`),
  notIndexAssignable: template("type", (actual: string) => `インデックス代入できない型です: ${actual}`),
  notCallable: template("type", (actual: string) => `呼び出せない型です: ${actual}`),
  callbackType: template(
    "type",
    (builtin: string, actual: string) => `${builtin} のコールバックは呼び出し可能である必要があります: ${actual}`,
  ),

  indexRange: template(
    "index",
    (subject: string, index: bigint, length: number) =>
      `${subject} のインデックスが範囲外です: ${index} (長さ: ${length})`,
  ),
  notIterable: template("iteration", (actual: string) => `反復できない型です: ${actual}`),
  zeroDivision: template("zero_division", () => "ゼロ除算"),
  intOverflow: template("int_overflow", (operation: string) => `整数オーバーフロー: ${operation}`),
  fileSize: template("int_overflow", () => "ファイルサイズを Int で表現できません"),
  conversion: template(
    "conversion",
    (builtin: string, type: string, reason: string) => `${builtin} で ${type} に変換できません: ${reason}`,
  ),
  strayJump: template("control_flow", (keyword: string) => `${keyword} はループの中でのみ使用できます`),
};
