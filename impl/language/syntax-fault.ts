import type { Diagnostic } from "../execution/outcome.ts";

export interface Position {
  line: number;
  column: number;
}

/** The first thing wrong with a source text. The message never quotes the source, which may hold secrets. */
export class SyntaxFault {
  readonly diagnostic: Diagnostic;
  /** More lines could mend it. */
  readonly incomplete: boolean;

  constructor(code: Diagnostic["code"], { line, column }: Position, safeMessage: string, incomplete = false) {
    this.diagnostic = { code, line, column, safeMessage };
    this.incomplete = incomplete;
  }
}
