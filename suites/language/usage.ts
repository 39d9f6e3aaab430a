/** Reads from source text which parts of the language it may use. In doubt, it does. */

const TEXT_OR_COMMENT = /(\bf)?"((?:[^"\\\n]|\\.)*)"|#.*/g;
/** A declaration, a function's head, the target of a change, or any other word. */
const TOKEN =
  /\b(?:(?<declarer>let|for|catch) +(?<declared>\w+)|fn *(?<named>\w*) *\((?<parameters>[^)]*)\)|(?:push|pop)\((?<changed>\w+)|(?<word>\w+)(?=(?<assigned>(?:\[.*\])? *=(?!=))?))/g;

export const CHANGES_A_COLLECTION: RegExp = /\] *=(?!=)|\b(push|pop)\(/;

/** With no comments, and with each string emptied but for what an f-string evaluates. */
export function codeOf(source: string): string {
  return source.replace(TEXT_OR_COMMENT, (_, isFormat, text?: string) => {
    if (text === undefined) return "";
    return isFormat ? `f"" ${text.match(/\{[^}]*/g)?.join(" ") ?? ""} ` : '""';
  });
}

interface Scope {
  isFunction: boolean;
  names: Set<string>;
}

interface Mention {
  name: string;
  changes: boolean;
  /** A function takes it from outside itself. */
  captured: boolean;
  /** A block that has ended declared this name. */
  afterItsBlock: boolean;
}

/** Each use of a name, and the names that blocks declare. */
function mentionsIn(code: string): { mentions: Mention[]; inBlocks: Set<string> } {
  const open: Scope[] = [];
  const mentions: Mention[] = [];
  const [ended, inBlocks] = [new Set<string>(), new Set<string>()];
  const enter = (isFunction: boolean, names: string[] = []): unknown =>
    open.push({ isFunction, names: new Set(names) });
  const leave = (): void => {
    const scope = open.pop();
    for (const name of scope?.isFunction === false ? scope.names : []) {
      ended.add(name);
      inBlocks.add(name);
    }
  };
  const declare = (name: string): void => {
    open.at(-1)?.names.add(name);
    if (!open.at(-1)?.isFunction) ended.delete(name);
  };
  const mention = (name: string, changes: boolean): void => {
    const at = open.findLastIndex(({ names }) => names.has(name));
    const captured = open.slice(at + 1).some(({ isFunction }) => isFunction);
    mentions.push({ name, changes, captured, afterItsBlock: ended.has(name) && !open[at]?.isFunction });
  };
  for (const { groups = {} } of code.matchAll(TOKEN)) {
    const { declarer, declared, named, parameters, changed, word = "", assigned } = groups;
    if (declared) {
      if (declarer === "catch") leave();
      if (declarer !== "let") enter(false);
      declare(declared);
    } else if (parameters !== undefined) {
      if (named) declare(named);
      enter(true, parameters.match(/\w+/g) ?? []);
    } else if (changed) mention(changed, true);
    else if (/^(if|elif|else|while|try|end)$/.test(word)) {
      if (/^e/.test(word)) leave();
      if (word !== "end") enter(false);
    } else mention(word, assigned !== undefined);
  }
  return { mentions, inBlocks };
}

/** Whether a name could mean another variable if blocks had no scope of their own. */
export function outlivesABlock(code: string): boolean {
  const { mentions, inBlocks } = mentionsIn(code);
  return mentions.some(({ name, captured, afterItsBlock }) => afterItsBlock || (captured && inBlocks.has(name)));
}

/** Whether a variable that a function takes from outside is changed anywhere. */
export function changesWhatIsCaptured(code: string): boolean {
  const { mentions } = mentionsIn(code);
  const changed = new Set(mentions.filter(({ changes }) => changes).map(({ name }) => name));
  return mentions.some(({ name, captured }) => captured && changed.has(name));
}

/** Whether a name stands in or after a function, and is declared only later, as that of a lambda which calls itself is. */
export function namesWhatComesLater(code: string): boolean {
  if (/\blet +(\w+) *= *fn\b.*\b\1\(/s.test(code)) return true;
  const first = code.search(/\bfn\b/);
  const mentioned = new Set<string>();
  for (const [, declares, name = ""] of first < 0 ? [] : code.slice(first).matchAll(/\b(let +|fn +)?(\w+)/g)) {
    if (declares && mentioned.has(name)) return true;
    mentioned.add(name);
  }
  return false;
}
