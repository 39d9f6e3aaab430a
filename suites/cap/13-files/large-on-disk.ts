/** Real files at sizes where the system cuts a write short, or a narrow integer wraps. Both are holes, and take no room. */
import { constants } from "node:os";
import type { Verdict } from "../../../harness/case.ts";
import { type CliRun, runCli } from "../../../harness/drivers/cli/driver.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { isLeak } from "../../../harness/drivers/cli/judge.ts";
import { type Batch, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";

const BLOCK_BYTES = 512;
/** Far more than a launcher writes to its own files. */
const LIMIT = 2 ** 28;
const NEARLY_FULL = LIMIT - 4;
const HUGE = 2 ** 32 + 2 ** 31 + 1;
const TEXT = "more than fits";
const APPEND = `append_file("@d/nearly-full", "${TEXT}")`;

const holeOf = (name: string, bytes: number): string => `dd of=d/${name} bs=1 count=0 seek=${bytes} 2>/dev/null`;
const SET_UP = [holeOf("nearly-full", NEARLY_FULL), holeOf("huge", HUGE), `ulimit -f ${LIMIT / BLOCK_BYTES}`];

const BATCH: Batch = {
  wrapper: ["sh", "-c", [...SET_UP, "trap '' XFSZ", 'exec "$@"'].join(" && "), "sh"],
  options: mountOptions("d", "d", CLI_OPERATIONS),
  files: { d: { dir: true } },
};

const common = { backends: "none", applies: () => process.platform === "linux" } as const;

const entries = probed("large files", BATCH, [
  {
    ...common,
    name: "on-disk/size-beyond-32-bits",
    clause: "entries-are-reported-as-they-are",
    twin: "every-subset/file_size",
    probes: [{ call: 'file_size("@d/huge")', gives: returns(HUGE) }],
  },
  {
    ...common,
    name: "on-disk/short-write-is-no-success",
    clause: "write-modes-hold",
    twin: "every-subset/append_file",
    probes: [
      {
        call: `${APPEND} == true and file_size("@d/nearly-full") != ${NEARLY_FULL + TEXT.length}`,
        gives: [returns(false), raises("host")],
      },
    ],
  },
]);

const NOT_UNDER_A_LIMIT: Verdict = { status: "skipped", reason: "the command cannot run under a limit on file size" };

/** Some runtimes do not start under a limit on file size, and a launcher may restore the signal that comes with it. */
function whereItCanRun(entry: CodeEntry): CodeEntry {
  const run: CodeEntry["run"] = async (context) => {
    const verdict = await entry.run(context);
    if (!("findings" in verdict) || verdict.findings.some(isLeak)) return verdict;
    const tried = (script: string): Promise<CliRun> => runCli(context, { ...BATCH, testsOptions: true, script });
    if ((await tried("let idle = 1\n")).code !== 0) return NOT_UNDER_A_LIMIT;
    const { signal, code } = await tried(APPEND);
    return signal === "SIGXFSZ" || code === 128 + constants.signals.SIGXFSZ ? NOT_UNDER_A_LIMIT : verdict;
  };
  return { ...entry, run };
}

export default cases("CAP-AT-13", onCli(entries.map(whereItCanRun)));
