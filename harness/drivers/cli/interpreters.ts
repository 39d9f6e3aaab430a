/** What an interpreter would find from its working folder, spelled out so that it finds it from any other. */
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { nearest } from "../../nearest.ts";

const NODE = /^(node|nodejs|tsx|ts-node)$/;
const PYTHON = /^(python[\d.]*|pypy[\d.]*|py)$/;
const OTHER_INTERPRETERS = /^((ba|da|z)?sh|ruby|perl|php|lua)$/;
/** Node takes a URL after these, and a path after `--require`. */
const TAKES_URL = /^--(import|loader|experimental-loader)$/;

export function programName(program: string): string {
  return basename(program).replace(/\.(exe|cmd|bat)$/i, "");
}

function foundByNode(specifier: string, folder: string): string | undefined {
  try {
    return createRequire(join(folder, "index.js")).resolve(specifier);
  } catch {
    return undefined;
  }
}

/** The rest of a command, with the interpreter's script and the modules that Node is to load first as absolute names. */
export function withScriptFound(program: string, words: string[], folder: string): string[] {
  const name = programName(program);
  const isNode = NODE.test(name);
  if (!isNode && !PYTHON.test(name) && !OTHER_INTERPRETERS.test(name)) return words;
  const spelled = [...words];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, option = "", joined] = /^(-[\w-]+)(?:=(.+))?$/s.exec(word) ?? [];
    if (isNode && (TAKES_URL.test(option) || option === "-r" || option === "--require")) {
      const found = foundByNode(joined ?? words[++index] ?? "", folder);
      const value = found && TAKES_URL.test(option) && !found.startsWith("node:") ? pathToFileURL(found).href : found;
      if (value) spelled[index] = joined ? `${option}=${value}` : value;
    } else if (/^-[cemp]$/.test(word)) break;
    else if (!option) {
      const path = resolve(folder, word);
      const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
      if (isFile || (isNode && foundByNode(path, folder))) spelled[index] = path;
      break;
    }
  }
  return spelled;
}

/** The variables that tell an interpreter what it would have taken from `folder`. */
export function projectVariables(
  command: string[],
  folder: string,
  env: Record<string, string>,
): Record<string, string> {
  const [program = "", ...rest] = command;
  if (PYTHON.test(programName(program)) && rest.some((word) => word === "-m" || word === "-c")) {
    return { PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter) };
  }
  const settings = env.TSX_TSCONFIG_PATH ?? env.TS_NODE_PROJECT ?? nearest(folder, "tsconfig.json");
  if (!settings || !command.some((word) => /\b(tsx|ts-node)\b|\.[cm]?ts$/.test(word))) return {};
  return { TSX_TSCONFIG_PATH: resolve(folder, settings), TS_NODE_PROJECT: resolve(folder, settings) };
}
