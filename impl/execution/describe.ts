/** Outcomes and errors as text. They hold only safe fields, so their text is safe too. */
import type { BudgetFailure, Diagnostic, ExecutionError, GraphError, LinkError, Outcome } from "./outcome.ts";

export function describeDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics.map(({ line, safeMessage }) => `${line}行目: ${safeMessage}`).join("\n");
}

function describeError({ line, safeMessage, trace }: ExecutionError): string {
  const frames = trace.map((frame) => `  in ${frame.function}() (${frame.line}行目)`);
  return [`${line}行目: ${safeMessage}`, ...frames].join("\n");
}

function describeBudget({ resource, limit, requested }: BudgetFailure): string {
  if (resource === "Fuel") return `ステップ上限に達しました (上限: ${limit})`;
  if (resource === "CollectionElements") return `コレクション要素数が上限を超えました: ${requested} (上限: ${limit})`;
  return `${resource} の上限を超えました (上限: ${limit})`;
}

/** Module IDs are the host's own and may be paths, so they stay in the error's fields. */
function describeGraphError(error: GraphError): string {
  switch (error.kind) {
    case "InvalidModule":
      return `import に失敗しました: モジュールの構文が不正です: ${error.specifier}\n${describeDiagnostics(error.diagnostics)}`;
    case "Cycle":
      return "import に失敗しました: import が循環しています";
    case "DepthExceeded":
      return `import 失敗: ネストが深すぎます (上限: ${error.limit})`;
  }
}

/** For people. */
export function describeOutcome(outcome: Outcome | LinkError): string {
  switch (outcome.kind) {
    case "Completed":
      return "実行が完了しました";
    case "Exited":
      return `終了コード ${outcome.code} で終了しました`;
    case "RuntimeError":
      return describeError(outcome.error);
    case "Denied":
      return `${outcome.denial.operation} が許可されていません: ${outcome.denial.capability} (${outcome.denial.code})`;
    case "HostError":
    case "Resolve":
      return `import に失敗しました: モジュールを読み込めません: ${outcome.error.safeMessage} (${outcome.error.code})`;
    case "LinkError":
      return describeGraphError(outcome.error);
    case "InvalidModule":
    case "Cycle":
    case "DepthExceeded":
      return describeGraphError(outcome);
    case "EngineMismatch":
      return "別の Engine で compile された script です";
    case "BudgetExceeded":
      return describeBudget(outcome.failure);
    case "DeadlineExceeded":
      return "実行期限を超過しました";
    case "Cancelled":
      return "実行がキャンセルされました";
    case "AuditFailure":
      return `監査イベントを記録できませんでした (${outcome.cause})`;
    case "InternalFailure":
      return `${outcome.safeMessage} (fault ${outcome.faultId.toString(16)})`;
  }
}

/** Every public field, for logs. */
export function debugText(value: object): string {
  return JSON.stringify(value, (_key, field: unknown) => (typeof field === "bigint" ? String(field) : field));
}
