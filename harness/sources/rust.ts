/** Finds where Rust source reaches the process itself. Comments, literals and test code are not looked at. */
import { blank, type Reach, reachesIn } from "./reach.ts";

/** The start of a comment, or a whole literal. A lifetime has no closing quote, so it is not taken for a character. */
const NOT_CODE = /\/\/.*|\/\*|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\\n]|\\(?:x..|u\{\w*\}|.))'/gu;
const TEST_ATTRIBUTE =
  /#(!?)\[\s*(?:(?:\w+::)?test\b|cfg\s*\(\s*(?:test\s*\)|all\s*\((?:[^()]*,)?\s*test\s*[,)]))[^\]]*\]/g;

const AMBIENT_PATHS = [
  /^std::env::(?!consts\b)[a-z]/,
  /^(std|tokio)::(os::\w+::)?fs::([a-z]|(File|OpenOptions|DirBuilder)::)/,
  /^std::io::std(in|out|err)$/,
  /^std::process::(exit$|abort$|Command::)/,
  /^std::net::(Tcp|Udp)\w+::/,
  /^(std::time::(SystemTime|Instant)|chrono::(Utc|Local))::now$/,
  /^libc::(open|read|write|l?stat|unlink|rename|mkdir|getenv|_?exit|time|clock_gettime)(at)?$/,
];
/** A path with several segments, or a name that is called. Neither a method nor a definition. */
const PATH = /(?<![\w.]|\w::|\bfn\s+)\w+(?:(?:::\w+)+|(?=\())/g;
/** What a glob import brings in, of the names that matter. */
const GLOB_MEMBERS: Record<string, string[]> = {
  std: ["env", "fs", "io", "process", "time"],
  "std::env": ["var", "var_os", "vars", "vars_os", "args", "args_os", "current_dir", "set_var"],
  "std::fs": [
    "File",
    "OpenOptions",
    "read",
    "read_to_string",
    "read_dir",
    "write",
    "metadata",
    "rename",
    "remove_file",
  ],
  "std::io": ["stdin", "stdout", "stderr"],
  "std::process": ["exit", "abort", "Command"],
  "std::time": ["SystemTime", "Instant"],
};
const AMBIENT_CALLS =
  /\b(?:e?print(?:ln)?|dbg)!|\.(?:canonicalize|read_dir|read_link|symlink_metadata|try_exists)\(\)|\bUNIX_EPOCH\s*\.elapsed\(\)|\bPath(?:Buf)?::(?:new|from)\([^()]*\)\s*\.(?:exists|is_file|is_dir|is_symlink|metadata)\(\)/g;

/** Where the bracket or comment that is open at `from` closes. */
function closing(text: string, from: number, delimiters: RegExp, opens: (delimiter: string) => boolean): number {
  let depth = 1;
  for (const match of text.slice(from).matchAll(delimiters)) {
    depth += opens(match[0]) ? 1 : -1;
    if (depth === 0) return from + match.index + match[0].length;
  }
  return text.length;
}

/** `text` with each span blanked that starts at a match and ends where `endOf` says. */
function blankSpans(text: string, starts: RegExp, endOf: (start: RegExpExecArray) => number): string {
  const pattern = new RegExp(starts);
  let [kept, position] = ["", 0];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = endOf(match);
    kept += text.slice(position, match.index) + blank(text.slice(match.index, end));
    position = pattern.lastIndex = end;
  }
  return kept + text.slice(position);
}

function codeOf(source: string): string {
  return blankSpans(source, NOT_CODE, ({ 0: start, index }) =>
    start === "/*" ? closing(source, index + 2, /\/\*|\*\//g, (mark) => mark === "/*") : index + start.length,
  );
}

const closingBracket = (code: string, from: number): number =>
  closing(code, from, /[()[\]{}]/g, (mark) => "([{".includes(mark));

/** An item ends with its block or its semicolon. A field or an arm may end with its parent. */
function itemEnd(code: string, from: number): number {
  const isItem =
    /^(?:\s*#\[[^\]]*\])*\s*(?:pub\s*(?:\([^)]*\))?\s*)?(?:async|unsafe|fn|mod|impl|use|struct|enum|trait|type|const|static|let)\b/.test(
      code.slice(from),
    );
  const stops = isItem ? /[([{;}]/g : /[([{;},]/g;
  for (stops.lastIndex = from; ; ) {
    const stop = stops.exec(code);
    if (!stop || stop[0] === "}") return stop?.index ?? code.length;
    if (stop[0] === ";" || stop[0] === ",") return stops.lastIndex;
    stops.lastIndex = closingBracket(code, stops.lastIndex);
    if (stop[0] === "{") return stops.lastIndex;
  }
}

function withoutTests(code: string): string {
  return blankSpans(code, TEST_ATTRIBUTE, ({ 0: attribute, 1: isInner, index }) =>
    (isInner ? closingBracket : itemEnd)(code, index + attribute.length),
  );
}

/** The paths of a `use` tree, each with its `as` clause if it has one. */
function flattened(tree: string): string[] {
  const [group, prefix = "", members = ""] = /([\w:]*)\{([^{}]*)\}/.exec(tree) ?? [];
  const paths = (list: string): string[] =>
    list
      .split(",")
      .map((path) => path.trim())
      .filter(Boolean);
  if (group === undefined) return paths(tree);
  return flattened(
    tree.replace(group, () =>
      paths(members)
        .map((member) => prefix + member)
        .join(),
    ),
  );
}

const USE = /\buse\s+([^;]+);/g;

/** What each name that the file imports stands for. */
function importsOf(code: string): Map<string, string> {
  const entries = [...code.matchAll(USE)].flatMap(([, tree = ""]) => flattened(tree));
  const pairs = entries.flatMap((entry): [string, string][] => {
    const [written = "", alias] = entry.split(/\s+as\s+/);
    const path = written.replace(/^::|::self$/g, "");
    if (!path.endsWith("::*")) return [[alias ?? path.replace(/.*::/, ""), path]];
    const module = path.slice(0, -3);
    return (GLOB_MEMBERS[module] ?? []).map((name) => [name, `${module}::${name}`]);
  });
  return new Map(pairs);
}

export function scanRust(source: string): Reach[] {
  const declared = withoutTests(codeOf(source));
  const imports = importsOf(declared);
  const code = declared.replace(USE, blank);
  const isAmbient = (path: string): boolean => {
    const full = path.replace(/^\w+/, (first) => imports.get(first) ?? first);
    return AMBIENT_PATHS.some((pattern) => pattern.test(full));
  };
  return [...reachesIn(code, PATH).filter(({ text }) => isAmbient(text)), ...reachesIn(code, AMBIENT_CALLS)];
}

/** The names of the modules in other files that only tests compile. */
export function testModulesOf(source: string): string[] {
  const declaration = new RegExp(`${TEST_ATTRIBUTE.source}\\s*(?:pub\\S*\\s+)?mod\\s+(\\w+)\\s*;`, "g");
  return [...codeOf(source).matchAll(declaration)].map((match) => match[2] ?? "");
}
