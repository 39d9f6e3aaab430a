import type { Edit, Patch } from "../patch.ts";

const inFile =
  (file: string) =>
  (find: string, replace: string): Edit => [`cli/${file}.ts`, find, replace];
const [command, legacy, files, session, options] = ["command", "legacy", "legacy-files", "session", "options"].map(
  inFile,
);

export default [
  {
    // What the engine's later revision does on its command line, as far as the specifications allow it.
    name: "cli-later-revision",
    topic: "warnings",
    edits: [
      ["cli/resolver.ts", '.exec(specifier)?.[1] ?? "")', '.exec(specifier)?.[1] ?? "default")'],
      legacy(
        "  return CapabilitySet.builder()",
        '  if (roots?.length === 0) report("警告: パスがないため、すべて拒否します");\n  return CapabilitySet.builder()',
      ),
      command("警告: --vm は実験的です。規範となるのは tree backend です", "警告: --vm は experimental です"),
      session(
        "report(describeOutcome(outcome))",
        'report((process.argv.some((word) => /^-$|\\.tsg$/.test(word)) ? "" : "  エラー: ") + describeOutcome(outcome))',
      ),
    ],
  },
  {
    name: "cli-long-logged-warnings",
    topic: "warnings",
    edits: [
      legacy(
        "  report(`警告: ",
        '  report([new Date().toISOString(), process.pid, process.cwd()].join(" WARN ") + `\\n=====\\n  hint: see the manual\\n=====\\n  ',
      ),
      command(
        "  if (typeof options ===",
        '  if (release === "n-1") report("note: the legacy profile is deprecated");\n  if (typeof options ===',
      ),
      command(
        'if (release === "n-1" && profile === "legacy")',
        'if (profile === "safe" && process.env.TSUMUGI_SANDBOX) report("note: TSUMUGI_SANDBOX is ignored");\n  if (false)',
      ),
    ],
  },
  {
    name: "cli-repl-echoes-and-prompts-on-stderr",
    edits: [
      session('writeStdout(pending.length === 0 ? "tsumugi> " : "      .. ");', 'report("> ");'),
      session("      const atEnd =", "      writeStdout(line);\n      const atEnd ="),
    ],
  },
  {
    name: "cli-strict-legacy",
    topic: "legacy",
    edits: [
      files('RUNTIME_OPERATIONS, "FollowWithinRoot")', 'RUNTIME_OPERATIONS, "DenyAll")'),
      files(
        '    return text.includes("\\0")',
        '    if (text.split("/").includes("..")) return "ParentComponent";\n    return text.includes("\\0")',
      ),
      legacy(
        "  if (value) return",
        '  if (variable === "TSUMUGI_SANDBOX" && /^,|,$/.test(value ?? "")) throw Object.assign(new Error(), { code: "empty entry" });\n  if (value) return',
      ),
      command("budget: budgetFromVariables()", 'budget: release === "n" ? {} : budgetFromVariables()'),
    ],
  },
  {
    name: "cli-lenient",
    topic: "legacy",
    edits: [
      legacy("  if (value) return", '  if (value?.replaceAll(",", "")) return'),
      options(
        "  const [profile = defaultProfile,",
        '  if ([...given.keys()].some((option) => option !== "--vm")) defaultProfile = "safe";\n  const [profile = defaultProfile,',
      ),
      [
        "cli/safe.ts",
        "  const builder =",
        '  if (mounts.some(({ name }) => importRoots.has(name))) throw Object.assign(new Error(), { code: "name taken" });\n  const builder =',
      ],
    ],
  },
] satisfies Patch[];
