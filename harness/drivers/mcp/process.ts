/** One server's process, with its scratch folder and its secrets. */
import type { ChildProcess } from "node:child_process";
import type { LoadedTarget } from "../../case.ts";
import { CannotRun } from "../../errors.ts";
import { commandWords } from "../../process/command.ts";
import { shellWord } from "../../process/secrets.ts";
import { describeExit, type Exit, Supervised } from "../../process/supervised.ts";
import { type Places, prepareFolder, type ServerConfig, secretFor } from "./config.ts";
import { BrokenExchange } from "./http.ts";
import { Log } from "./log.ts";
import { logFilesOf } from "./log-files.ts";
import { type Profile, profileOf } from "./profile.ts";
import type { Revision } from "./revisions.ts";
import { settingsOf } from "./settings.ts";

/** A configuration, and how the kit is to meet the server that starts with it. */
export interface StartConfig extends ServerConfig {
  /** Over stdio, the revision to speak. Default: the usual one, or else any that the server takes. */
  revision?: Revision;
  /** The server may refuse to serve without ending. The kit then ends it. */
  mayRefuse?: boolean;
}

export class ServerProcess {
  readonly profile: Profile;
  readonly config: StartConfig;
  readonly port: number;
  readonly places: Places;
  readonly log: Log = new Log();
  readonly child: ChildProcess;
  /** Resolves once the process has ended and its output is read. */
  readonly ended: Promise<Exit>;
  /** The command with the variables that the kit set, for a reader. */
  readonly commandLine: string;
  exit: Exit | undefined;
  /** Its `exit` then says nothing about the server. */
  stoppedByKit = false;
  /** Where the log of the case that now uses it begins. */
  caseMark = 0;
  readonly #process: Supervised;
  readonly #secrets = new Map<string, string>();
  readonly #waiting = new Set<(error: Error) => void>();

  static async start(target: LoadedTarget, config: ServerConfig, folder: string, port: number): Promise<ServerProcess> {
    const { acl } = target.definition;
    const chosen = config.variant ? acl?.variants?.[config.variant] : acl;
    if (!chosen) throw new CannotRun("the target names no command that starts an MCP server");
    const inherited = Object.entries(target.callerEnv).filter(([name]) => !/^CPERSONA_/i.test(name));
    const env = { ...Object.fromEntries(inherited), ...acl?.env, ...chosen.env };
    return new ServerProcess(
      await commandWords(chosen.command),
      target.callerFolder,
      env,
      profileOf(acl),
      config,
      folder,
      port,
    );
  }

  private constructor(
    command: string[],
    cwd: string,
    env: NodeJS.ProcessEnv,
    profile: Profile,
    config: ServerConfig,
    folder: string,
    port: number,
  ) {
    this.profile = profile;
    this.config = config;
    this.port = port;
    this.places = prepareFolder(folder, profile, config, (text) => this.withSecrets(text));
    const { variables, words: added } = settingsOf(profile, config, this.places, port);
    const [settings, words] = [Object.entries(variables), [...command, ...added]];
    this.log.followFiles(logFilesOf(profile, config, this.places, cwd));
    const shown = settings.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    this.commandLine = this.forReader([...shown, ...words.map(shellWord)].join(" "));

    const decided = Object.fromEntries(settings.map(([name, value]) => [name, value && this.withSecrets(value)]));
    this.#process = new Supervised(
      words.map((word) => this.withSecrets(word)),
      { cwd, env: { ...env, ...decided }, stdio: "pipe" },
    );
    const { child } = this.#process;
    this.child = child;
    // Writing to a server that has died is reported as its death.
    child.stdin?.on("error", () => {});
    if (child.stderr) this.log.follow(child.stderr);
    if (child.stdout && !config.stdio) this.log.follow(child.stdout);
    this.ended = this.#process.ended.then((exit) => {
      this.exit = exit;
      for (const reject of this.#waiting) reject(new BrokenExchange("the server has ended"));
      return exit;
    });
  }

  get running(): boolean {
    return this.#process.running;
  }

  /** How it ended, as the rest of a sentence. */
  get fate(): string {
    if (this.stoppedByKit) return "was stopped by the kit";
    return this.exit ? describeExit(this.exit) : "serves";
  }

  /** Puts this start's secret in the place of each `token(name)`. */
  withSecrets(text: string): string {
    return text.replace(/<token:[^>]*>/g, (placeholder) => {
      const secret = this.#secrets.get(placeholder) ?? secretFor(placeholder);
      this.#secrets.set(placeholder, secret);
      return secret;
    });
  }

  /** Takes out what differs from run to run. */
  forReader(text: string): string {
    return [...this.#secrets]
      .reduce((shown, [placeholder, secret]) => shown.replaceAll(secret, () => placeholder), text)
      .replaceAll(this.places.folder, "<scratch>");
  }

  /** Rejects if the process ends first. Racing against `ended` would keep every reply alive until then. */
  unlessEnded<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      work.then(resolve, reject).finally(() => this.#waiting.delete(reject));
      if (this.exit) reject(new BrokenExchange("the server has ended"));
    });
  }

  async stop(): Promise<void> {
    this.stoppedByKit ||= this.running;
    await this.#process.stop();
    await this.ended;
  }
}
