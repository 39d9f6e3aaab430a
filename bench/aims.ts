/** The rows that have an aim. They are what `npm run bench` measures by default. */
import { resolve } from "node:path";
import { join as shellJoin } from "shlex";
import { COMMAND } from "../scripts/bundles.ts";
import { loadFaults } from "../tests/faults/load.ts";
import type { Patch } from "../tests/faults/patch.ts";
import { together } from "../tests/faults/patch-files.ts";
import { surfacesOf } from "../tests/faults/trial.ts";
import { Workshop } from "../tests/faults/workshop.ts";
import { count, duration, faster, median, medians, type Row, runToEnd, slower, timed } from "./measure.ts";
import { JOBS, REFERENCE, type Section, type Stage, type Usage } from "./stage.ts";

const SEEDED_FAULTS = 5;
const PHASE_2 = ["--phase", "2", "--surface", "embedding", "--jobs", "1"];
const WHOLE = [...REFERENCE, "--jobs", String(JOBS)];

function cpuRow(work: string, ms: number, besideMs: number, reach: string): Row {
  return { ...slower(work, ms, besideMs, reach), ratio: `${(ms / besideMs).toFixed(2)}× the CPU` };
}

/** Only the kit's own processes are counted, so a slow adapter serves where there is no native one. */
const wire: Section = async (stage, { adapter, released }) => {
  const usageOf = (kit: string): Promise<Usage> => {
    const served = adapter ? [resolve(adapter)] : [process.execPath, resolve(kit, "dist/impl/wire/index.js")];
    // An engine that fails some cases still measures the kit.
    return stage.usage(["--adapter", shellJoin(served), ...PHASE_2], { kit, worstExit: adapter ? 1 : 0 });
  };
  const { kitMs, othersMs } = await usageOf(stage.folder);
  const work = "The kit's CPU for Phase 2 over the wire";
  if (adapter) return [cpuRow(`${work}, beside the engine's`, kitMs, othersMs, "1×")];
  if (!released) return [{ work, measured: duration(kitMs) }];
  return [cpuRow(`${work}, beside the released kit's`, kitMs, (await usageOf(resolve(released))).kitMs, "0.35×")];
};

let wholeRun: Promise<number> | undefined;

function wholeMs(stage: Stage): Promise<number> {
  wholeRun ??= stage.installed(...WHOLE)();
  return wholeRun;
}

const whole: Section = async (stage, { released }) => {
  const [work, ms] = ["The whole reference", await wholeMs(stage)];
  if (!released) return [{ work, measured: duration(ms) }];
  const before = timed(() => runToEnd([process.execPath, resolve(released, "dist", COMMAND), ...WHOLE], stage.folder));
  return [slower(`${work}, beside the released kit's`, ms, await before(), "0.7×")];
};

const only: Section = async (stage, { rounds }) => {
  const [node, requirement, embedded] = await medians(
    2 * rounds + 1,
    timed(() => runToEnd([process.execPath, "-e", "0"], stage.folder)),
    stage.installed(...REFERENCE, "--only", "CAP-AT-06"),
    stage.installed(...REFERENCE, "--only", "CAP-AT-06", "--surface", "embedding"),
  );
  return [
    slower("`--only CAP-AT-06`, beside `node -e 0`", requirement, node),
    slower("The same with `--surface embedding`", embedded, node, "8×"),
  ];
};

async function spreadOfSeeded(): Promise<Patch[]> {
  const all = (await loadFaults()).filter((fault) => !surfacesOf(fault).includes("acl"));
  const step = Math.ceil(all.length / SEEDED_FAULTS);
  return all.filter((_, index) => index % step === step >> 1);
}

const bail: Section = async (stage, { faults }) => {
  const patches = faults ? faults.map((file) => together([file])) : await spreadOfSeeded();
  const workshop = new Workshop();
  const times: number[] = [];
  try {
    const engine = await workshop.newEngine();
    for (const patch of patches) {
      times.push((await engine.withPatch(patch, (run) => run({ bail: true, jobs: JOBS }))).durationMs);
    }
  } finally {
    workshop.remove();
  }
  const work = `\`--bail\`, the median of ${patches.length} faults, beside the whole reference`;
  return [slower(work, median(times), await wholeMs(stage), "0.1×")];
};

const table: Section = async (stage, { rounds }) => {
  const { table: file, args } = stage.trivialTable(5000);
  const [plain, installed] = await medians(rounds, stage.vitest(file), stage.installed(...args));
  return [faster("5,000 trivial cases, beside vitest's `test.each`", installed, plain, "2× faster")];
};

const scale: Section = async (stage) => {
  const stressed = (seconds: string): string[] => [...REFERENCE, "--only", "CAP-AT-10/generated", "--stress", seconds];
  const pairs: [string, string[], string[]][] = [
    ["50,000 trivial cases, beside 5,000", stage.trivialTable(50_000).args, stage.trivialTable(5000).args],
    ["`--stress 5`, beside `--stress 0.5`", stressed("5"), stressed("0.5")],
  ];
  const shown = ({ wallMs, peakMb }: Usage): string => `${duration(wallMs)}, ${count(peakMb)} MB`;
  const rows: Row[] = [];
  for (const [work, largeArgs, usualArgs] of pairs) {
    const [large, usual] = [await stage.usage(largeArgs), await stage.usage(usualArgs)];
    const row = slower(work, large.wallMs, usual.wallMs, "11×");
    const ratio = `${row.ratio}, ${(large.peakMb / usual.peakMb).toFixed(2)}× the memory`;
    rows.push({ ...row, measured: shown(large), beside: shown(usual), ratio });
  }
  return rows;
};

export const AIMS: Record<string, Section> = { wire, whole, only, bail, table, scale };
