/** Whatever is wrong with a Secret module, the link error quotes none of its literals or comments. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases, lines, linkError } from "../../../harness/rows/index.ts";

const WORD = "q7zk4w";
const DIGITS = "7391846";
const TEXT = `"${WORD}"`;

/** Every form of statement and expression, with a space between tokens. */
const STATEMENTS = [
  "let x = - 1 + ( 2 )",
  'x [ 0 ] = [ 1 , { "k" : 2 } ]',
  "fn f ( a , b ) \n return f ( a ) \n end",
  "if x \n elif x \n else \n end",
  "for i in x \n break \n end",
  "try \n catch e \n end",
  "print ( fn ( ) 1 end )",
];

const MALFORMED = [
  ...[
    `"${WORD}`,
    `"${WORD}\\`,
    `f"${WORD}`,
    `f"${WORD}{`,
    `f"${WORD}}"`,
    `f"${WORD}{}"`,
    `f"{1 ${TEXT}}"`,
    `f"{${TEXT} +}"`,
  ],
  ...[`${TEXT} $`, `$ ${TEXT}`, `$ # ${WORD}`, DIGITS.repeat(4), `1 ${DIGITS}`, `1 ${DIGITS}.5`, `1 f${TEXT}`],
  `${"[".repeat(300)}${TEXT}${"]".repeat(300)}`,
].map((expression) => `let x = ${expression}`);

const MISPLACED = [
  `${TEXT} = 1`,
  `return ${TEXT}`,
  `if ${TEXT}`,
  `end ${TEXT}`,
  `let ${DIGITS} = 1`,
  `let f${TEXT} = 1`,
];

/** The literal before each token, and at the end. */
function withLiteral(statement: string): string[] {
  const tokens = statement.split(" ");
  return [...tokens, ""].map((_, at) => tokens.toSpliced(at, 0, TEXT).join(" "));
}

function refused(label: string, source: string | { hex: string }): Cell {
  const grant = { modules: { m: { source, classification: "Secret" as const } } };
  return [
    label,
    { script: 'import "m"', grant, expect: { outcome: linkError("InvalidModule"), hidden: [WORD, DIGITS] } },
  ];
}

function invalidModules(): Cell[] {
  const first = `let key = ${TEXT} # ${WORD}`;
  return [
    // The last line is wrong even where the literal happens to fit.
    ...[...STATEMENTS.flatMap(withLiteral), ...MALFORMED, ...MISPLACED].map((source) =>
      refused(JSON.stringify(source.slice(0, 60)), lines(first, source, "let = 1")),
    ),
    refused("a byte that is not UTF-8", { hex: `${Buffer.from(first).toString("hex")}ff` }),
  ];
}

export default cases("TM-AT-09", [
  everyCellOnce({ name: "secret-module", clause: "errors-hold-no-values", twin: "CAP-AT-16/granted" }, invalidModules),
]);
