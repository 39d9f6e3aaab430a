/** Splits source text into tokens. An f-string becomes `f"`, its texts and `{`…`}` holes, and `"`. */
import { type Position, SyntaxFault } from "./syntax-fault.ts";

export const KEYWORDS: ReadonlySet<string> = new Set(
  "let fn return if elif else while for in break continue end and or not true false null print import try catch".split(
    " ",
  ),
);

export interface Token extends Position {
  /** `<name>`, `<number>`, `<text>`, `<newline>` or `<eof>`; or the keyword or symbol itself. */
  kind: string;
  text: string;
}

const BLANKS = /[ \t\r]*(?:#[^\n]*)?/y;
const WORD = /[A-Za-z_][A-Za-z0-9_]*/y;
const IDENTIFIER = new RegExp(`^${WORD.source}$`);
const NUMBER = /[0-9]+(?:\.[0-9]+)?/y;
const SYMBOL = /[=!<>]=|[-+*/%<>=()[\]{},:]/y;
const ESCAPES = new Map([
  ["\\n", "\n"],
  ["\\t", "\t"],
  ["\\\\", "\\"],
  ['\\"', '"'],
]);
const TEMPLATE_ESCAPES = new Map([...ESCAPES, ["{{", "{"], ["}}", "}"]]);
const BYTE_ORDER_MARK = "\uFEFF";

export function isIdentifier(text: string): boolean {
  return IDENTIFIER.test(text);
}

export function tokenize(source: string): Token[] {
  return new Lexer(source).tokens();
}

class Lexer {
  readonly #source: string;
  readonly #tokens: Token[] = [];
  /** For each open hole of an f-string, how many braces are open inside it. */
  readonly #holes: number[] = [];
  #offset: number;
  #line = 1;
  #lineStart: number;

  constructor(source: string) {
    this.#source = source;
    this.#offset = source.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
    this.#lineStart = this.#offset;
  }

  tokens(): Token[] {
    for (;;) {
      this.#match(BLANKS);
      const next = this.#source[this.#offset];
      if (next !== undefined && next !== "\n") {
        this.#token();
        continue;
      }
      if (this.#holes.length > 0) throw this.#unclosed();
      this.#add(next ? "<newline>" : "<eof>", "", this.#position());
      if (!next) return this.#tokens;
      this.#line++;
      this.#lineStart = ++this.#offset;
    }
  }

  #token(): void {
    const at = this.#position();
    if (this.#skip('f"')) {
      this.#add('f"', "", at);
      this.#templateText();
    } else if (this.#skip('"')) {
      this.#add("<text>", this.#text('"', ESCAPES), at);
      this.#offset++;
    } else if (this.#holes.at(-1) === 0 && this.#skip("}")) {
      this.#holes.pop();
      this.#add("}", "", at);
      this.#templateText();
    } else this.#plainToken(at);
  }

  #plainToken(at: Position): void {
    const word = this.#match(WORD);
    const number = word ? undefined : this.#match(NUMBER);
    const text = word ?? number ?? this.#match(SYMBOL);
    if (!text) throw new SyntaxFault("Lex", at, "使用できない文字です");
    const braces = text === "{" ? 1 : text === "}" ? -1 : 0;
    if (braces !== 0 && this.#holes.length > 0) this.#holes.push((this.#holes.pop() as number) + braces);
    this.#add(number ? "<number>" : word && !KEYWORDS.has(word) ? "<name>" : text, text, at);
  }

  /** Reads up to the next hole or the closing quote. */
  #templateText(): void {
    const start = this.#position();
    const text = this.#text('"{}', TEMPLATE_ESCAPES);
    if (text !== "") this.#add("<text>", text, start);
    const at = this.#position();
    const stop = this.#source[this.#offset++] as string;
    if (stop === "}") throw new SyntaxFault("Parse", at, "f-string の } に対応する { がありません");
    if (stop === "{") this.#holes.push(0);
    this.#add(stop, "", at);
  }

  /** Leaves the offset on the first of `stops` that is no part of an escape. */
  #text(stops: string, escapes: Map<string, string>): string {
    let text = "";
    for (let start = this.#offset; ; ) {
      const next = this.#source[this.#offset];
      if (next === undefined || next === "\n") throw this.#unclosed();
      const special = next === "\\" || stops.includes(next);
      const escaped = special ? escapes.get(this.#source.slice(this.#offset, this.#offset + 2)) : undefined;
      if (escaped !== undefined) {
        text += this.#source.slice(start, this.#offset) + escaped;
        this.#offset += 2;
        start = this.#offset;
      } else if (stops.includes(next)) return text + this.#source.slice(start, this.#offset);
      else this.#offset++;
    }
  }

  #unclosed(): SyntaxFault {
    if (this.#holes.length > 0) return new SyntaxFault("Parse", this.#position(), "f-string の { が閉じられていません");
    return new SyntaxFault("Lex", this.#position(), "文字列が閉じられていません");
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#offset;
    if (!pattern.test(this.#source)) return undefined;
    const found = this.#source.slice(this.#offset, pattern.lastIndex);
    this.#offset = pattern.lastIndex;
    return found;
  }

  #skip(text: string): boolean {
    const found = this.#source.startsWith(text, this.#offset);
    if (found) this.#offset += text.length;
    return found;
  }

  #position(): Position {
    return { line: this.#line, column: this.#offset - this.#lineStart + 1 };
  }

  #add(kind: string, text: string, { line, column }: Position): void {
    this.#tokens.push({ kind, text, line, column });
  }
}
