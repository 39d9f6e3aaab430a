/** Cargo takes its settings and toolchain from the folder that it runs in, so it runs once, in the project. */
import { basename, resolve } from "node:path";
import { CannotRun } from "../../errors.ts";
import { capture } from "./capture.ts";

/** A program to start, and the variables that its launcher would have given it. */
export interface Launch {
  words: string[];
  variables: Record<string, string>;
}

/** Less than the runner allows the preflight. */
const BUILD_TIMEOUT_MS = 540_000;
const MARK = "capconf-launch ";
/** Takes the place of the program that cargo built, and reports how that would have been started. */
const REPORTER = `console.log(${JSON.stringify(MARK)} + JSON.stringify({ words: process.argv.slice(1), variables: process.env }))`;
/** A runner of the project's own either wins over this one or makes cargo fail. Neither goes unnoticed. */
const AS_RUNNER = `target.'cfg(not(capconf))'.runner = ${JSON.stringify([process.execPath, "-e", REPORTER, "--"])}`;

/** Where `run` stands, if `words` are `cargo run`. */
export function cargoRunAt([program = "", ...rest]: string[]): number | undefined {
  if (!/^cargo(\.exe)?$/.test(basename(program))) return undefined;
  const at = rest.findIndex(
    (word, index) => !/^[+-]/.test(word) && !/^(--config|--color|-Z|-C)$/.test(rest[index - 1] ?? ""),
  );
  return /^r(un)?$/.test(rest[at] ?? "") ? at + 1 : undefined;
}

/** Two sets of features build to the same file, which only the later build would hold. */
const builtBy = new Map<string, string>();

/** Builds as `words` do by hand in `folder`, and gives what cargo would then start. */
export async function cargoLaunch(words: string[], folder: string, env: Record<string, string>): Promise<Launch> {
  const options = (cargoRunAt(words) ?? 0) + 1;
  const { stdout, stderr, ended } = await capture(words.toSpliced(options, 0, "--config", AS_RUNNER), {
    cwd: folder,
    env,
    stdin: "ignore",
    timeoutMs: BUILD_TIMEOUT_MS,
    maxOutputBytes: 2 ** 26,
  });
  const report = stdout.split("\n").find((line) => line.startsWith(MARK));
  if (!report) {
    const cause = ended === "timeout" ? "it took too long" : "it failed, or the project has a runner of its own";
    throw new CannotRun(
      `cargo run in ${folder} gave no program to test: ${cause}. Build it, and name the binary after any runner, as in --cli target/debug/tsumugi\n${stderr.slice(-4000).trimEnd()}`,
    );
  }
  const launch = JSON.parse(report.slice(MARK.length)) as Launch;
  const [program = "", ...rest] = launch.words;
  const binary = resolve(folder, program);
  const added = Object.entries(launch.variables).filter(([key, value]) => env[key] !== value);
  const [reserved] = added.find(([key]) => key.startsWith("TSUMUGI_")) ?? [];
  if (reserved) throw new CannotRun(`cargo's [env] sets ${reserved}, which is the cases' to set. Use --cli ${binary}`);
  const build = JSON.stringify(words.slice(0, words.includes("--") ? words.indexOf("--") : undefined));
  if ((builtBy.get(binary) ?? build) !== build) {
    throw new CannotRun(`two cargo commands both build ${binary}. Give each its own --target-dir`);
  }
  builtBy.set(binary, build);
  return { words: [binary, ...rest], variables: Object.fromEntries(added) };
}
