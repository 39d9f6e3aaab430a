/** Finds where TypeScript or JavaScript reaches the process itself. Comments, literals and type imports are not looked at. */
import jsTokens from "js-tokens";
import { blank, type Reach, reachesIn } from "./reach.ts";

const AMBIENT_MODULE =
  /^["'](node:)?(fs|fs\/promises|child_process|process|os|readline(\/promises)?|tty|net|https?|dgram)["']$/;
const NOT_CODE = /Comment|String|Template|RegularExpression/;
const TYPE_IMPORT = /\b(?:import|export)\s+(?:type\s[^;"'`=]*?|\{(?:\s*type\s[^,}]+,?)+\s*\}\s*)from\s*["'][^"']*["']/g;

const GLOBAL = String.raw`(?:(?<![\w$.#])|(?<=\b(?:globalThis|global)\.))`;
const AMBIENT = new RegExp(
  [
    String.raw`\b(?:from|import|import\s*\(|require\s*\(|getBuiltinModule\s*\()\s*["'][^"']+["']`,
    String.raw`${GLOBAL}process\s*(?:\??\.\s*(?:env|argv0?|std(?:in|out|err)|exit(?:Code)?|abort|kill|cwd|chdir|hrtime|uptime)\b|\[)`,
    String.raw`=\s*(?:globalThis\.)?process\s*(?=[;\n])`,
    String.raw`${GLOBAL}(?:console|Deno|Bun)\s*\.\s*\w+`,
    String.raw`${GLOBAL}(?:Date|performance)\s*\.\s*now\b`,
    String.raw`\bnew\s+Date\b(?!\s*\(\s*[^\s)])`,
  ].join("|"),
  "g",
);

export function scanTypeScript(source: string): Reach[] {
  // A literal leaves a mark, so that `new Date("…")` still has an argument.
  const tokens = Array.from(jsTokens(source), ({ type, value }) => {
    if (!NOT_CODE.test(type) || AMBIENT_MODULE.test(value)) return value;
    return type.includes("Comment") ? blank(value) : `\`${blank(value.slice(1))}`;
  });
  return reachesIn(tokens.join("").replace(TYPE_IMPORT, blank), AMBIENT);
}
