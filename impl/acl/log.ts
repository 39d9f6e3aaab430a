type Severity = "INFO" | "WARNING" | "ERROR";

/** One event is one line: control characters are escaped, so that a caller's text cannot forge another. */
export function log(severity: Severity, message: string): void {
  const line = message.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, (control) => encodeURIComponent(control));
  process.stderr.write(`${new Date().toISOString()} ${severity}: ${line}\n`);
}
