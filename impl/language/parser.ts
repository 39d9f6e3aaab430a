/** Recursive descent over the tokens. It stops at the first fault. */
import { INT_MAX } from "../values/numbers.ts";
import type {
  BinaryOperator,
  Branch,
  Expression,
  ExpressionForm,
  FunctionDefinition,
  Node,
  Program,
  Statement,
  StatementForm,
  Variable,
} from "./ast.ts";
import { type Token, tokenize } from "./lexer.ts";
import { Scope } from "./scope.ts";
import { SyntaxFault } from "./syntax-fault.ts";

export const MAX_AST_DEPTH = 256;
/** Guards the parser's own stack. It is looser, because parentheses nest without making nodes. */
const MAX_NESTING = 2 * MAX_AST_DEPTH;

const PRECEDENCE = new Map(
  [["or"], ["and"], ["==", "!=", "<", ">", "<=", ">="], ["+", "-"], ["*", "/", "%"]].flatMap((operators, level) =>
    operators.map((operator) => [operator, level] as const),
  ),
);
const BLOCK_ENDS = new Set(["end", "elif", "else", "catch"]);
const TOKEN_NAMES = new Map([
  ["<name>", "名前"],
  ["<text>", "文字列"],
  ["<newline>", "改行"],
]);
const DEEP_EXPRESSION = "式のネストが深すぎます";
const DEEP_STATEMENT = "ネストが深すぎます";

/** Throws a SyntaxFault. */
export function parse(source: string): Program {
  return new Parser(tokenize(source)).program();
}

class Parser {
  readonly #tokens: Token[];
  readonly #program: Program = { statements: [], imports: [], nodeCount: 0, textBytes: 0 };
  #index = 0;
  #nesting = 0;
  #scope = new Scope();

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  program(): Program {
    this.#program.statements = this.#statements();
    if (this.#next.kind !== "<eof>") throw this.#fault(`対応するブロックのない ${this.#next.kind} です`);
    return this.#program;
  }

  #statements(): Statement[] {
    const statements: Statement[] = [];
    for (;;) {
      if (this.#accept("<newline>")) continue;
      if (this.#next.kind === "<eof>" || BLOCK_ENDS.has(this.#next.kind)) return statements;
      this.#descend(DEEP_STATEMENT);
      statements.push(this.#statement());
      this.#nesting--;
      this.#endOfLine();
    }
  }

  #block(): Statement[] {
    this.#endOfLine();
    this.#scope.openBlock();
    const statements = this.#statements();
    this.#scope.closeBlock();
    if (this.#next.kind === "<eof>")
      throw new SyntaxFault("Parse", this.#next, "入力が未完結です: end が必要です", true);
    return statements;
  }

  #blockWith(name: string, parseBlock: () => Statement[]): [Variable, Statement[]] {
    this.#scope.openBlock();
    const result: [Variable, Statement[]] = [this.#scope.declare(name), parseBlock()];
    this.#scope.closeBlock();
    return result;
  }

  #loopBody(): Statement[] {
    this.#scope.loopDepth++;
    const body = this.#block();
    this.#scope.loopDepth--;
    this.#expect("end");
    return body;
  }

  #statement(): Statement {
    const start = this.#take();
    switch (start.kind) {
      case "let": {
        const name = this.#name();
        this.#expect("=");
        const value = this.#expression();
        return this.#statementNode(start, { kind: "let", variable: this.#scope.declare(name), value }, [value]);
      }
      case "fn": {
        const name = this.#name();
        const definition = this.#function(name);
        const variable = this.#scope.declare(name);
        return this.#statementNode(start, { kind: "function", variable, definition }, definition.body);
      }
      case "if":
        return this.#if(start);
      case "while": {
        const condition = this.#expression();
        const body = this.#loopBody();
        return this.#statementNode(start, { kind: "while", condition, body }, [condition, ...body]);
      }
      case "for": {
        const name = this.#name();
        this.#expect("in");
        const subject = this.#expression();
        const [variable, body] = this.#blockWith(name, () => this.#loopBody());
        return this.#statementNode(start, { kind: "for", variable, subject, body }, [subject, ...body]);
      }
      case "break":
      case "continue":
        return this.#statementNode(start, { kind: "jump", keyword: start.kind, inLoop: this.#scope.loopDepth > 0 }, []);
      case "return":
        if (!this.#scope.enclosing) throw this.#fault("return は関数の中でのみ使用できます", start);
        return this.#return(start);
      case "try": {
        const body = this.#block();
        this.#expect("catch");
        const [variable, handler] = this.#blockWith(this.#name(), () => this.#block());
        this.#expect("end");
        return this.#statementNode(start, { kind: "try", body, variable, handler }, [...body, ...handler]);
      }
      case "import": {
        if (!this.#scope.atTopLevel) throw this.#fault("import はトップレベルでのみ使用できます", start);
        const index = this.#program.imports.push(this.#owned(this.#expect("<text>"))) - 1;
        return this.#statementNode(start, { kind: "import", index }, []);
      }
      default:
        this.#index--;
        return this.#expressionOrAssignment(start);
    }
  }

  #if(start: Token): Statement {
    const branches: Branch[] = [];
    do branches.push({ condition: this.#expression(), body: this.#block() });
    while (this.#accept("elif"));
    const otherwise = this.#accept("else") ? this.#block() : [];
    this.#expect("end");
    const children = [...branches.flatMap(({ condition, body }) => [condition, ...body]), ...otherwise];
    return this.#statementNode(start, { kind: "if", branches, otherwise }, children);
  }

  #return(start: Token): Statement {
    const value = this.#expression();
    return this.#statementNode(start, { kind: "return", value }, [value]);
  }

  #expressionOrAssignment(start: Token): Statement {
    const target = this.#expression();
    if (!this.#accept("=")) return this.#statementNode(start, { kind: "expression", value: target }, [target]);
    const value = this.#expression();
    if (target.kind === "variable") {
      return this.#statementNode(start, { kind: "assign", variable: target.variable, value }, [value]);
    }
    if (target.kind !== "index" || target.subject.kind !== "variable") throw this.#fault("代入できない式です", start);
    const { subject, index } = target;
    return this.#statementNode(start, { kind: "assignIndex", variable: subject.variable, index, value }, [
      index,
      value,
    ]);
  }

  #function(name: string | null): FunctionDefinition {
    const enclosing = this.#scope;
    const scope = new Scope(enclosing);
    this.#scope = scope;
    this.#expect("(");
    const parameters = this.#commaList(")", () => this.#name());
    if (name !== null) scope.declare(name);
    for (const parameter of parameters) scope.declare(parameter);
    const oneLine = name === null && this.#next.kind !== "<newline>" && this.#next.kind !== "<eof>";
    const body = oneLine ? [this.#return(this.#accept("return") ?? this.#next)] : this.#block();
    this.#expect("end");
    this.#scope = enclosing;
    return { name, parameters, captures: scope.captures, body };
  }

  #expression(loosest = 0): Expression {
    const start = this.#next;
    let left = this.#unary();
    for (;;) {
      const level = PRECEDENCE.get(this.#next.kind);
      if (level === undefined || level < loosest) return left;
      const operator = this.#take().kind;
      this.#descend(DEEP_EXPRESSION);
      const right = this.#expression(level + 1);
      this.#nesting--;
      const form: ExpressionForm =
        operator === "and" || operator === "or"
          ? { kind: "logical", operator, left, right }
          : { kind: "binary", operator: operator as BinaryOperator, left, right };
      left = this.#expressionNode(start, form, [left, right]);
    }
  }

  #unary(): Expression {
    const start = this.#next;
    this.#descend(DEEP_EXPRESSION);
    const operator = start.kind === "-" || start.kind === "not" ? start.kind : undefined;
    if (operator) this.#index++;
    const operand = operator ? this.#unary() : this.#postfix();
    this.#nesting--;
    return operator ? this.#expressionNode(start, { kind: "unary", operator, operand }, [operand]) : operand;
  }

  #postfix(): Expression {
    const start = this.#next;
    for (let subject = this.#primary(); ; ) {
      if (this.#accept("(")) {
        const args = this.#commaList(")", () => this.#expression());
        const target = args[0]?.kind === "variable" ? args[0].variable : undefined;
        const site = { line: start.line, argumentCount: args.length, target };
        subject = this.#expressionNode(start, { kind: "call", callee: subject, args, site }, [subject, ...args]);
      } else if (this.#accept("[")) {
        const index = this.#expression();
        this.#expect("]");
        subject = this.#expressionNode(start, { kind: "index", subject, index }, [subject, index]);
      } else return subject;
    }
  }

  #primary(): Expression {
    const start = this.#take();
    switch (start.kind) {
      case "<number>":
        return this.#expressionNode(start, { kind: "constant", value: this.#number(start) }, []);
      case "true":
      case "false":
        return this.#expressionNode(start, { kind: "constant", value: start.kind === "true" }, []);
      case "null":
        return this.#expressionNode(start, { kind: "constant", value: null }, []);
      case "<text>":
        return this.#expressionNode(start, { kind: "text", text: this.#owned(start) }, []);
      case 'f"':
        return this.#template(start);
      case "print":
      case "<name>":
        if (start.kind === "print" && this.#next.kind !== "(") throw this.#fault("( が必要です");
        return this.#expressionNode(start, { kind: "variable", variable: this.#scope.resolve(this.#owned(start)) }, []);
      case "(": {
        const inner = this.#expression();
        this.#expect(")");
        return inner;
      }
      case "[": {
        const items = this.#commaList("]", () => this.#expression());
        return this.#expressionNode(start, { kind: "list", items }, items);
      }
      case "{": {
        const keysAndValues = this.#commaList("}", () => this.#entry()).flat();
        return this.#expressionNode(start, { kind: "dict", keysAndValues }, keysAndValues);
      }
      case "fn": {
        const definition = this.#function(null);
        return this.#expressionNode(start, { kind: "lambda", definition }, definition.body);
      }
      default:
        throw this.#fault("式が必要です", start);
    }
  }

  #number(token: Token): bigint | number {
    if (token.text.includes(".")) return Number(token.text);
    // The Float comparison comes first because it is quick however long the literal is.
    if (Number(token.text) > 2 ** 63 || BigInt(token.text) > INT_MAX)
      throw this.#fault("整数リテラルが大きすぎます", token);
    return BigInt(token.text);
  }

  #entry(): Expression[] {
    const key = this.#expression();
    this.#expect(":");
    return [key, this.#expression()];
  }

  #template(start: Token): Expression {
    const parts: Expression[] = [];
    while (!this.#accept('"')) {
      const hole = this.#accept("{");
      parts.push(hole ? this.#expression() : this.#primary());
      if (hole) this.#expect("}");
    }
    return this.#expressionNode(start, { kind: "template", parts }, parts);
  }

  #commaList<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.#accept(closer)) {
      items.push(item());
      if (this.#next.kind !== closer && !this.#accept(",")) throw this.#fault(`${closer} が必要です`);
    }
    return items;
  }

  #statementNode(start: Token, form: StatementForm, children: Node[]): Statement {
    return Object.assign(form, this.#node(start, children, DEEP_STATEMENT));
  }

  #expressionNode(start: Token, form: ExpressionForm, children: Node[]): Expression {
    return Object.assign(form, this.#node(start, children, DEEP_EXPRESSION));
  }

  #node(start: Token, children: Node[], tooDeep: string): Node {
    const height = 1 + children.reduce((highest, child) => Math.max(highest, child.height), 0);
    if (height > MAX_AST_DEPTH) throw new SyntaxFault("AstDepth", start, tooDeep);
    this.#program.nodeCount++;
    return { line: start.line, height };
  }

  #descend(tooDeep: string): void {
    if (++this.#nesting > MAX_NESTING) throw new SyntaxFault("AstDepth", this.#next, tooDeep);
  }

  #name(): string {
    return this.#owned(this.#expect("<name>"));
  }

  #owned({ text }: Token): string {
    this.#program.textBytes += Buffer.byteLength(text);
    return text;
  }

  #endOfLine(): void {
    if (this.#next.kind !== "<eof>") this.#expect("<newline>");
  }

  get #next(): Token {
    return this.#tokens[this.#index] as Token;
  }

  #take(): Token {
    return this.#tokens[this.#index++] as Token;
  }

  #accept(kind: string): Token | undefined {
    return this.#next.kind === kind ? this.#take() : undefined;
  }

  #expect(kind: string): Token {
    if (this.#next.kind !== kind) throw this.#fault(`${TOKEN_NAMES.get(kind) ?? kind} が必要です`);
    return this.#take();
  }

  #fault(message: string, at: Token = this.#next): SyntaxFault {
    return new SyntaxFault("Parse", at, message);
  }
}
