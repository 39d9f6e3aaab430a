/** The rules of the language that cases lean on and that CAP and TM do not state. docs/language.md lists them. */
import type { Finding } from "../../harness/case.ts";
import type { Grants } from "../../harness/rows/schema.ts";
import { attempt, block, ensureRaises, lines } from "../../harness/rows/script.ts";
import { CHANGES_A_COLLECTION, changesWhatIsCaptured, namesWhatComesLater, outlivesABlock } from "./usage.ts";

/** What a failed case ran and found. */
export interface Use {
  source: string;
  /** The source without its comments and the text of its strings. */
  code: string;
  findings: Finding[];
}

export interface Rule {
  /** Of its case, and with `language-` before it, of its clause. */
  name: string;
  section: string;
  text: string;
  /** That of the earliest case that leans on it. */
  phase: number;
  /** Completes if the rule holds. It leans on no other rule, unless `needs` names one. */
  script: string;
  needs?: string;
  grant?: Grants;
  /** Must complete for a failure of `script` to be the rule's. Default: one check that holds. */
  control?: string;
  /** Whether a failed case may owe that to the rule. */
  usedBy(use: Use): boolean;
}

/** As `ensure`, but also for an engine that refuses an unknown name before it runs anything. */
export function holds(condition: string): string {
  return block(`if not (${condition})`, "1 / 0");
}

const expects = ({ findings }: Use, pattern: RegExp): boolean =>
  findings.some(({ expected }) => pattern.test(expected));

const MODULE = "@lib/rule.tsg";
const KINDS = {
  name: "unknown_name",
  zero_division: "1 / 0",
  type: '1 + "a"',
  index: "[1][1]",
  builtin_type: "len(1)",
};
const NAMES_A_KIND = new RegExp(`\\b(${Object.keys(KINDS).join("|")})\\b`);

export const RULES: Rule[] = [
  {
    name: "collection-equality",
    section: "LS equality",
    text: "`==` compares Lists and Dicts by their contents.",
    phase: 2,
    script: lines(holds('[1, ["a"]] == [1, ["a"]]'), holds('{"k": 1} == {"k": 1}'), holds("[1] != [2]")),
    usedBy: ({ code }) => /[=!]= *(?![ \d"-]|true|false|null)|\bcontains\((?!.*, ""\))/.test(code),
  },
  {
    name: "mixed-equality",
    section: "LS equality",
    text: "`==` takes values of different types, and finds them unequal.",
    phase: 2,
    script: lines(holds('1 != "1"'), holds('"a" != null'), holds("false != null")),
    // Beside a Str or a number, a value of another type is a wrong answer already.
    usedBy: ({ code }) => /[=!]= *(?![ \d"-])/.test(code),
  },
  {
    name: "block-scope",
    section: "LS scope",
    text: "What a branch, loop, `try` or `catch` declares ends with that block.",
    phase: 2,
    script: lines(
      "let x = 1",
      block("if true", "let x = 2"),
      block("for i in [1]", "let x = 3"),
      attempt(lines("let x = 4", "1 / 0"), "let x = 5"),
      holds("x == 1"),
    ),
    // Where a variable ends also decides what the heap holds.
    usedBy: ({ code, findings }) => outlivesABlock(code) || findings.some(({ check }) => /heap/i.test(check)),
  },
  {
    name: "shared-variables",
    section: "LS closures",
    text: "A function shares the variables around it. It does not copy them.",
    phase: 1,
    script: lines(
      "let total = 0",
      block("fn count()", "let n = 0", block("let add = fn()", "n = n + 1", "total = total + 1"), "add()", "return n"),
      "total = 10",
      holds("count() == 1"),
      holds("total == 11"),
    ),
    usedBy: ({ code }) => changesWhatIsCaptured(code),
  },
  {
    name: "later-globals",
    section: "LS names",
    text: "A function finds a global that is declared after it, and before it is called.",
    phase: 0,
    script: lines(block("fn first()", "return second()"), block("fn second()", "return 1"), holds("first() == 1")),
    usedBy: ({ code }) => namesWhatComesLater(code),
  },
  {
    name: "collections-are-values",
    section: "SD 11",
    text: "Changing a copy of a List or Dict leaves the original as it was.",
    phase: 2,
    script: lines(
      'let list = [1]\nlet dict = {"k": 1}',
      'let longer = list\npush(longer, 2)\nlet other = dict\nother["k"] = 2',
      holds("len(list) == 1"),
      holds('dict["k"] == 1'),
    ),
    usedBy: ({ code }) => CHANGES_A_COLLECTION.test(code),
  },
  {
    name: "printed-collections",
    section: "LS strings",
    text: 'As text, a List reads `[1, "a"]` and a Dict `{"a": 1, "b": 2}`, with its keys in order.',
    phase: 2,
    script: lines(
      holds('to_str([1, "a"]) == "[1, \\"a\\"]"'),
      holds('to_str({"b": 2, "a": 1}) == "{\\"a\\": 1, \\"b\\": 2}"'),
    ),
    usedBy: (use) => expects(use, /[[{]/) || /\bto_str\(|\bf"/.test(use.code),
  },
  {
    name: "code-points",
    section: "DA 4.4",
    text: "The length and the indices of a Str count code points.",
    phase: 2,
    script: lines(holds('len("é😀") == 2'), holds('"é😀a"[2] == "a"')),
    usedBy: ({ code }) => /\b(len|slice)\(|\[-?\d/.test(code),
  },
  {
    name: "error-values",
    section: "LS errors",
    text: '`catch e` binds a value with `e["type"]`, `e["message"]` and `e["line"]`.',
    phase: 1,
    script: lines(
      'let kind = ""\nlet message = ""\nlet line = 0',
      attempt("1 / 0", 'kind = e["type"]\nmessage = e["message"]\nline = e["line"]'),
      holds("len(kind) > 0"),
      holds("len(message) > 0"),
      holds("line == 5"),
    ),
    // A probe that returned a wrong value ran no handler.
    usedBy: ({ source, findings }) =>
      /\["(type|message|line)"\]/.test(source) && !findings.some(({ actual }) => actual.startsWith("returns ")),
  },
  {
    name: "error-kinds",
    section: "SD 3.4",
    text: "Ordinary errors have the kinds `name`, `zero_division`, `type`, `index` and `builtin_type`.",
    phase: 1,
    script: lines(
      ...Object.entries(KINDS).map(([kind, cause]) => ensureRaises(cause, kind).replaceAll("raised", `raised_${kind}`)),
    ),
    needs: "error-values",
    usedBy: (use) => NAMES_A_KIND.test(use.source.replaceAll('["type"]', "")) || expects(use, NAMES_A_KIND),
  },
  {
    name: "module-scope",
    section: "LS import",
    text: "A module's statements run where its `import` stands, in the one global scope.",
    phase: 2,
    grant: { modules: { [MODULE]: "let after = before + 1", "@lib/empty.tsg": "let unused = 1" } },
    script: lines("let before = 1", `import "${MODULE}"`, holds("after == 2")),
    control: 'import "@lib/empty.tsg"',
    usedBy: ({ code }) => /\bimport "/.test(code),
  },
];
