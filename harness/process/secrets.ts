/** The values of a target's variables may be secrets, so a reader is shown only their names. */
import { quote } from "shlex";
import { joinWords } from "./words.ts";

const WHOLE_WORD = /^([A-Za-z_]\w*)=(.+)$/s;
/** As in `--env=NAME=value`, or in the script of `sh -c`. */
const WITHIN_WORD = /(?<=[\s=;(])([A-Z_][A-Z\d_]*)=('[^']+'|"[^"]+"|[^\s;'"=$][^\s;]*)/g;
/** No word of a command can hold a NUL. */
const REFERENCE = /\0(\w+)\0/g;

/** Replacing a value such as `1` or `debug` wherever it stands would only garble a report. */
const SHORTEST_SOUGHT = { any: 8, underSecretName: 4 };
const SECRET_NAME = /key|token|secret|pass|auth|credential/i;

/** Of the targets that this process has loaded: each value, with its name. */
const known = new Map<string, string>();

function replaceValues(word: string, replace: (name: string, value: string) => string): string {
  const assignment = (_: string, name: string, value: string): string => `${name}=${replace(name, value)}`;
  if (WHOLE_WORD.test(word)) return word.replace(WHOLE_WORD, assignment);
  return word.replace(WITHIN_WORD, (all, name, value) => assignment(all, name, value.replace(/^(['"])(.*)\1$/s, "$2")));
}

function remember(name: string, value: string): string {
  const shortest = SHORTEST_SOUGHT[SECRET_NAME.test(name) ? "underSecretName" : "any"];
  const text = value.length >= shortest ? value : `${name}=${value}`;
  const shown = value.length >= shortest ? `\${${name}}` : `${name}=\${${name}}`;
  if (value) known.set(text, shown).set(JSON.stringify(text).slice(1, -1), shown);
  return value;
}

export function rememberVariables(variables: Record<string, string> = {}): void {
  for (const [name, value] of Object.entries(variables)) remember(name, value);
}

export function rememberAssignments(words: string[]): void {
  for (const word of words) replaceValues(word, remember);
}

/** For text that an engine had a hand in, which may repeat what it was given. */
export function withoutSecrets(text: string): string {
  if (known.size === 0) return text;
  const longestFirst = [...known].sort(([a], [b]) => b.length - a.length);
  return longestFirst.reduce((rest, [value, shown]) => rest.replaceAll(value, () => shown), text);
}

/** A word for a shell, which takes each value from the variable of that name, and stops if there is none. */
export function shellWord(word: string): string {
  const marked = replaceValues(word, (name) => `\0${name}\0`);
  if (marked === word) return quote(word);
  const parts = marked.split(REFERENCE).map((part, index) => (index % 2 ? `"\${${part}?}"` : part && quote(part)));
  return parts.join("");
}

/** A whole command as one word for a shell. A value that `environment` holds is taken from there, under any name. */
export function shellArgument(
  words: string[],
  environment: Record<string, string>,
  platform: NodeJS.Platform = process.platform,
): string | undefined {
  const sourceOf = (name: string, value: string): string => {
    const holders = Object.keys(environment).filter((key) => environment[key] === value && /^\w+$/.test(key));
    return holders.includes(name) || value.length < SHORTEST_SOUGHT.any ? name : (holders[0] ?? name);
  };
  const marked = joinWords(words.map((word) => replaceValues(word, (name, value) => `\0${sourceOf(name, value)}\0`)));
  if (!marked.includes("\0")) return undefined;
  if (platform === "win32") {
    return `"${marked.replace(/["“”„$`]/g, "`$&").replace(REFERENCE, (_, name) => `\${env:${name}}`)}"`;
  }
  return `"${marked.replace(/["$`\\]/g, "\\$&").replace(REFERENCE, (_, name) => `\${${name}?}`)}"`;
}
