/** The command line. Each command's code loads only when it is called, so that `--help` starts as fast as Node does. */
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { BACKENDS, DEFAULT_SPEC, SPECS } from "../adapter/names.ts";
import { CannotRun } from "../harness/errors.ts";
import { endWith, guardProcess } from "./commands/ending.ts";
import { dropNothing, REPEATABLE } from "./commands/strict-options.ts";
import { RANGES } from "./input/run-options.ts";
import { DEFAULT_SEED, DEFAULT_START_TIMEOUT_MS, DEFAULT_TIMEOUT_MS, type Shard } from "./options.ts";

const LARGEST_INT32 = 2 ** 31 - 1;

function wholeNumber([least, most]: readonly [number, number]): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function seconds(text: string): number {
  if (/^\d{1,6}(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds.");
}

function seed(text: string): number {
  return text === "random" ? Math.floor(Math.random() * LARGEST_INT32) : wholeNumber(RANGES.seed)(text);
}

function shard(text: string): Shard {
  const [, index, count] = /^(\d{1,4})\/(\d{1,4})$/.exec(text) ?? [];
  if (!count) throw new InvalidArgumentError("Give I/N, such as 1/4.");
  return { index: Number(index), count: Number(count) };
}

function repeatable(flags: string, description: string, choices?: readonly string[]): Option {
  return new Option(flags, `${description} ${REPEATABLE}`).argParser((value, earlier: string[] = []) => {
    if (choices && !choices.includes(value)) throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
    return [...earlier, value];
  });
}

const engine = new Option("--engine <path>", "an adapter or target module, a YAML or JSON target file, or `reference`");
const spec = new Option(
  "--spec <revision>",
  `the revision of Tsumugi's specifications (default: ${DEFAULT_SPEC})`,
).choices(SPECS);
const only = repeatable("--only <selector>", "a requirement, a threat, a case ID, a glob, clause:ID or phase:N");
const surface = repeatable("--surface <name>", "embedding, cli or acl", ["embedding", "cli", "acl"]);
const cases = repeatable(
  "--cases <file>",
  "in place of the built-in suites: a case table, or a file, folder or glob of .tsg scripts to compare",
);
const required = repeatable("--require <selector>", "fail unless all of this selection ran and passed");
const baseline = new Option("--baseline <file>", "the known failures and expected skips");
const updateBaseline = new Option("--update-baseline", "write what fails and is skipped now to the baseline");
const out = new Option("--out <dir>", "also write results.json, TAP, JUnit, Markdown, HTML and a badge there");
const reporter = (...choices: string[]): Option =>
  new Option("--reporter <name>", "what goes to stdout").choices(choices).default("pretty");

const program = new Command("capconf")
  .description("Tests a Tsumugi engine, or an MCP server with CPersona's ACL, against the specifications.")
  .enablePositionalOptions()
  .exitOverride();

program
  .command("list")
  .description("list the requirements, or the cases of a selection")
  .argument("[selector...]", "as for --only; '*' lists every case")
  .addOption(only)
  .addOption(surface)
  .addOption(engine)
  .addOption(spec)
  .addOption(cases)
  .addOption(reporter("pretty", "json"))
  .action(async (selectors, options) => (await import("./commands/list.ts")).list(selectors, options));
program
  .command("explain")
  .description("show a requirement, threat, clause or case")
  .argument("<id>")
  .addOption(engine)
  .addOption(spec)
  .addOption(cases)
  .action(async (id, options) => (await import("./commands/explain.ts")).explain(id, options));
program
  .command("init")
  .description("write a starter adapter, a target file and a CI workflow")
  .argument("[dir]", "where to write them", ".")
  .option("--lang <name>", "typescript or rust")
  .option("--mcp <command>", "draft the target file of this MCP server instead, from its list of tools")
  .action(async (folder, options) => console.log(await (await import("./init/index.ts")).init(folder, options)));
program
  .command("merge")
  .description("join the results of all the shards of a run")
  .argument("<results...>", "results.json files, or the folders that hold them")
  .addOption(baseline)
  .addOption(updateBaseline)
  .addOption(required)
  .addOption(reporter("pretty", "tap", "json"))
  .addOption(out)
  .action(async (paths, options) => (await import("./commands/merge.ts")).merge(paths, options));
program
  .command("diff")
  .description("compare two results by case; exit 1 if the second is worse in any")
  .argument("<before>")
  .argument("<after>")
  .addOption(reporter("pretty", "json"))
  .option("--out <dir>", "also write the second's reports there, with both side by side in index.html")
  .action(async (before, after, options) => (await import("./commands/diff.ts")).diff(before, after, options));
program
  .command("export")
  .description("write the requirements, cases and vectors as JSON")
  .argument("[dir]", "the same as --out")
  .option("--out <dir>", "a folder for the files; by default one document goes to stdout")
  .addOption(only)
  .addOption(surface)
  .addOption(engine)
  .addOption(spec)
  .action(async (folder, options) => (await import("./commands/export.ts")).exportAll(folder, options));

program
  .optionsGroup("Target:")
  .addOption(engine)
  .addOption(spec)
  .option("--adapter <command>", "a command that speaks the wire protocol")
  .option("--cli <command>", "a `tsumugi` command")
  .option("--mcp <command>", "a command that starts an MCP server")
  .addOption(new Option("--release <name>", "which release that command is (default: n)").choices(["n-1", "n"]))
  .option("--phase <n>", "the last phase that the engine claims", wholeNumber(RANGES.phase))
  .option("--against <target>", "a second engine to compare with, named as for --engine")
  .optionsGroup("Selection:")
  .addOption(only)
  .addOption(repeatable("--skip <selector>", "report these cases as skipped, and do not run them"))
  .addOption(new Option("--failed", "run the cases that failed when they last ran on this target").conflicts("shard"))
  .addOption(repeatable("--backend <name>", "tree or vm", BACKENDS))
  .addOption(surface)
  .addOption(cases)
  .option("--shard <i/n>", "run one of n even parts", shard)
  .optionsGroup("Gate:")
  .addOption(required)
  .addOption(baseline)
  .addOption(updateBaseline)
  .option("--ignore-baseline", "run without the baseline that the target names")
  .optionsGroup("Running:")
  .option("--seed <n|random>", `for the generators (default: ${DEFAULT_SEED})`, seed)
  .option("--stress <seconds>", "give generators and races this much more time in all", seconds)
  .option("--jobs <n>", "how many processes run cases (default: one for each core, up to 8)", wholeNumber(RANGES.jobs))
  .option("--timeout <ms>", `for each case (default: ${DEFAULT_TIMEOUT_MS})`, wholeNumber(RANGES.timeout))
  .option(
    "--start-timeout <ms>",
    `for an adapter to start (default: ${DEFAULT_START_TIMEOUT_MS})`,
    wholeNumber(RANGES.startTimeout),
  )
  .option("--bail", "stop at the first failure that the baseline does not list")
  .optionsGroup("Output:")
  .addOption(reporter("pretty", "tap", "json"))
  .addOption(out)
  .option(
    "--trace",
    "show what each case runs and expects, and the adapter's messages, on stderr; needs --only, --failed or --cases",
  )
  .optionsGroup("Options:")
  .option("-V, --version", "print the version")
  .allowExcessArguments()
  .action(async (options, { args: [word] }: Command) => {
    if (word !== undefined)
      throw new CannotRun(`${JSON.stringify(word)} is no command: --help lists them, and a target needs --engine`);
    await (await import("./commands/run.ts")).run(options);
  })
  .addHelpText("after", "\nExit 0: the gate holds. Exit 1: it does not. Exit 2: could not run.");

dropNothing(program);

async function main(): Promise<void> {
  let understood = false;
  program.hook("preAction", (_, command) => {
    understood = command !== program || command.args.length === 0;
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (error instanceof CommanderError) process.exitCode = 2;
    else endWith(error);
    if (understood) return;
    const names = program.options.filter(({ required }) => required).map((option) => option.name());
    (await import("./commands/out-folder.ts")).removeEarlierReports(process.argv.slice(2), names);
  }
}

guardProcess(main());
