/** The syntax tree, with each name already resolved to where its cell is found. */

export type UnaryOperator = "-" | "not";
export type BinaryOperator = "+" | "-" | "*" | "/" | "%" | "==" | "!=" | "<" | ">" | "<=" | ">=";

export interface Variable {
  name: string;
  /** A capture that was unknown when its function was made is looked up among the globals. */
  place: "local" | "capture" | "global";
  /** Among the frame's locals or captures. */
  index: number;
}

export interface FunctionDefinition {
  /** Null for a lambda. A named function has itself as its first local, before the parameters. */
  name: string | null;
  parameters: string[];
  /** As the enclosing code sees them. */
  captures: Variable[];
  body: Statement[];
}

/** What a callee needs to know of a call before the arguments run. */
export interface CallSite {
  line: number;
  argumentCount: number;
  /** The first argument, if that is a plain variable. */
  target: Variable | undefined;
}

export type ExpressionForm =
  | { kind: "constant"; value: null | boolean | bigint | number }
  | { kind: "text"; text: string }
  | { kind: "template"; parts: Expression[] }
  | { kind: "variable"; variable: Variable }
  | { kind: "list"; items: Expression[] }
  | { kind: "dict"; keysAndValues: Expression[] }
  | { kind: "lambda"; definition: FunctionDefinition }
  | { kind: "unary"; operator: UnaryOperator; operand: Expression }
  | { kind: "binary"; operator: BinaryOperator; left: Expression; right: Expression }
  | { kind: "logical"; operator: "and" | "or"; left: Expression; right: Expression }
  | { kind: "index"; subject: Expression; index: Expression }
  | { kind: "call"; callee: Expression; args: Expression[]; site: CallSite };

export interface Branch {
  condition: Expression;
  body: Statement[];
}

/** The variable of a `for` or a `catch` is the first local of its block. */
export type StatementForm =
  | { kind: "expression"; value: Expression }
  | { kind: "let"; variable: Variable; value: Expression }
  | { kind: "function"; variable: Variable; definition: FunctionDefinition }
  | { kind: "assign"; variable: Variable; value: Expression }
  | { kind: "assignIndex"; variable: Variable; index: Expression; value: Expression }
  | { kind: "if"; branches: Branch[]; otherwise: Statement[] }
  | { kind: "while"; condition: Expression; body: Statement[] }
  | { kind: "for"; variable: Variable; subject: Expression; body: Statement[] }
  | { kind: "jump"; keyword: "break" | "continue"; inLoop: boolean }
  | { kind: "return"; value: Expression }
  | { kind: "try"; body: Statement[]; variable: Variable; handler: Statement[] }
  | { kind: "import"; index: number };

export interface Node {
  /** Where it starts. */
  line: number;
  /** The longest path of nodes down from here, this one included. */
  height: number;
}

export type Expression = ExpressionForm & Node;
export type Statement = StatementForm & Node;
export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;
export type StatementOf<Kind> = Extract<Statement, { kind: Kind }>;

export interface Program {
  statements: Statement[];
  /** The specifiers, in source order. */
  imports: string[];
  nodeCount: number;
  /** Of the names and string literals. */
  textBytes: number;
}
