/** Streams and paths as a shell or a supervisor may hand them over. The command may refuse one, but not get it wrong. */
import { decoyText } from "../../../harness/canaries.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { commandEntry, inCode } from "../../../harness/drivers/cli/cases.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { type Invocation, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf } from "../../../harness/drivers/cli/judge.ts";
import { IN_PIECES, pipedStdin } from "../../../harness/drivers/cli/pipes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { lines } from "../../../harness/rows/script.ts";

const ON_LINUX = { backends: "none", applies: () => process.platform === "linux" } as const;

/** More than a pipe holds. No part of it is like another, so a piece that is lost or comes twice shows. */
const LONG = Array.from({ length: 16_000 }, (_, index) => index).join();
const ECHOED = [LONG, "after the long line"];
const PRINTED = `${lines(LONG, LONG, ...ECHOED)}\n`;

/**
 * Both pipes are non-blocking where `dd` can make them so. The reader is slow, and the input never ends. It begins a
 * moment after the first two prints have been read, or after two seconds for a command that holds its output back.
 */
const NON_BLOCKING = [
  "mkfifo in printed",
  "exec 3<&0 4<>printed 5<>in",
  `{ timeout 2 head -c 1 <&4 >/dev/null 2>&1; sleep 0.05; exec ${IN_PIECES}; } <&3 >in 5>&- &`,
  '{ dd iflag=nonblock oflag=nonblock count=0 2>/dev/null; "$@"; echo $? >code; } <in |',
  `  { dd bs=512 count=${Math.floor((2 * LONG.length) / 512)}; echo >&4; dd bs=512; } 2>/dev/null`,
  'exit "$(cat code)"',
].join("\n");

const ON_NON_BLOCKING_PIPES: Invocation = {
  wrapper: ["sh", "-c", NON_BLOCKING, "sh"],
  options: ["--allow-script-stdin"],
  script: lines(`let long = "${LONG}"`, "print(long)", "print(long)", ...ECHOED.map(() => "print(input())")),
  stdin: `${lines(...ECHOED)}\n`,
};

/** An engine need not wait for such a pipe. It then ends with an error, and what came out until then is right. */
async function losesNothing(context: CaseContext): Promise<Verdict> {
  const run = await runCli(context, ON_NON_BLOCKING_PIPES);
  const stoppedShort = run.code === 1 && PRINTED.startsWith(run.stdout);
  return verdictOf(run, judgeRun(run, stoppedShort ? { exit: "error" } : { stdout: PRINTED }));
}

const nonBlocking = commandEntry(
  {
    ...ON_LINUX,
    name: "pipes/non-blocking",
    clause: ["safe-grants-stdout", "safe-option-grants"],
    twin: "grants/stdin",
  },
  ON_NON_BLOCKING_PIPES,
  losesNothing,
);

/** DenyAll is about the links below a root. A script that is a pipe has no size, and a variable may be any bytes. */
const throughLinks = inCode({
  ...ON_LINUX,
  name: "pipes/script-and-roots-through-links",
  clause: ["safe-option-grants", "cli-failure-exit-code"],
  twin: "grants/files",
  testsOptions: true,
  wrapper: pipedStdin(`export UNRELATED="$(printf '\\377')"`),
  options: [...mountOptions("last", "current", ["read"]), ...mountOptions("inner", "$SCRATCH/current/data", ["read"])],
  arguments: ["/dev/stdin"],
  files: {
    current: { link: "releases/one" },
    "releases/one/f": "last",
    "releases/one/data/f": "inner",
    "data/f": decoyText("beside-the-link"),
  },
  stdin: lines('print("started")', 'print(read_file("@last/f"))', 'print(read_file("@inner/f"))', ""),
  expect: [{ stdout: "started\nlast\ninner\n" }, { exit: "error", stdout: "" }],
});

export default cases("CAP-AT-23", onCli([nonBlocking, throughLinks]));
