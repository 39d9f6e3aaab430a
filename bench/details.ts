/** Further rows, for finding where time goes. Each section is measured only if it is named. */
import { readFileSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Surface } from "../harness/case.ts";
import type { Results } from "../reports/results.ts";
import { PROJECT } from "../scripts/javascript.ts";
import { loadFaults } from "../tests/faults/load.ts";
import { Workshop } from "../tests/faults/workshop.ts";
import { bare, readRecordings } from "./bare.ts";
import { count, duration, faster, medians, type Row, runToEnd, type Sample, slower, timed } from "./measure.ts";
import { type Choices, JOBS, REFERENCE, type Section, type Stage } from "./stage.ts";
import { echoRate, hostCallRate, inProcessMs, overWireMs } from "./wire.ts";

const ways: Section = async (stage, { rounds }) => {
  const rows: Row[] = [];
  for (const size of [500, 5000]) {
    const { engine, table: file, args } = stage.trivialTable(size);
    const [plain, installed, library, checkout, yaml] = await medians(
      rounds + 4,
      stage.vitest(file),
      stage.installed(...args),
      stage.library({ engine, cases: [file] }),
      stage.checkout(...args),
      stage.installed(...stage.trivialTable(size, "yaml").args),
    );
    const work = `${count(size)} trivial cases, beside \`test.each\``;
    rows.push(
      faster(`${work}: installed`, installed, plain),
      faster(`${work}: library`, library, plain),
      faster(`${work}: \`npx tsx runner\``, checkout, plain),
      faster(`${work}: installed, from YAML`, yaml, plain),
    );
  }
  return rows;
};

const messages: Section = async (_, { rounds }) => {
  const [calls, echo] = await medians(rounds + 2, hostCallRate, echoRate);
  const [wired, inProcess] = await medians(rounds, overWireMs, inProcessMs);
  const ratio = `${(calls / echo).toFixed(2)} of it`;
  return [
    {
      work: "Host calls over the wire, beside an echo",
      measured: `${count(calls)}/s`,
      beside: `${count(echo)}/s`,
      ratio,
      reach: "0.7 of it",
    },
    slower("All embedding cases over the wire, beside in process", wired, inProcess, "2×"),
  ];
};

async function besideBare(stage: Stage, { rounds, engine }: Choices, work: string, surface: Surface): Promise<Row> {
  const target = engine === undefined ? await stage.builtReference() : resolve(engine);
  // Another engine may fail cases, which costs the same spawns on both sides.
  const worstExit = engine === undefined ? 0 : 1;
  const args = ["--engine", target, "--jobs", String(JOBS), "--surface", surface];
  if (surface === "cli") {
    // A race cannot be replayed, and only a run tells which other cases apply.
    await stage.run([...args, "--out", "out"], { worstExit });
    const { cases }: Results = JSON.parse(readFileSync(stage.path("out/results.json"), "utf8"));
    for (const id of new Set(cases.map((each) => each.id))) if (!id.includes("/race/")) args.push("--only", id);
  }
  const recordings = readRecordings(await stage.observed(args, "recorder.js", worstExit));
  if (recordings.length === 0) throw new Error(`no command of the ${work} was recorded`);
  const run = timed(() => stage.run(args, { worstExit }));
  const [kit, alone] = await medians(rounds, run, bare(recordings, JOBS));
  const messages = recordings.flatMap((recording) => recording.messages).length;
  const bareWork = `${count(recordings.length)} spawns${messages ? ` and ${count(messages)} messages` : ""}`;
  return slower(`${work}, beside their ${bareWork} bare`, kit, alone, "1.3×");
}

const cli: Section = async (stage, choices) => [await besideBare(stage, choices, "CLI cases", "cli")];

const acl: Section = async (stage, choices) => [await besideBare(stage, choices, "ACL cases", "acl")];

const start: Section = async (stage, { rounds }) => {
  const one = ["--only", "TM-AT-17/reported-backend", "--surface", "embedding"];
  const [node, help, list, idle, reference, library, tsx, checkout] = await medians(
    5 * rounds + 6,
    timed(() => runToEnd([process.execPath, "-e", "0"], stage.folder)),
    stage.installed("--help"),
    stage.installed("list"),
    stage.installed("--engine", "idle-adapter.js", ...one),
    stage.installed(...REFERENCE, "--only", "CAP-AT-06/denied"),
    stage.library({ engine: "reference", only: ["CAP-AT-06/denied"] }),
    timed(() => runToEnd(["npx", "tsx", stage.path("idle-adapter.js")], PROJECT)),
    stage.checkout("--engine", "./impl", "--only", "CAP-AT-06/denied"),
  );
  return [
    slower("`--help`, beside `node -e 0`", help, node, "2×"),
    slower("`list`, beside `node -e 0`", list, node, "4×"),
    slower("One case by ID with an idle adapter, beside `node -e 0`", idle, node, "6×"),
    slower("One case and its twin on the reference, beside `node -e 0`", reference, node, "6×"),
    slower("The same through the library, beside `node -e 0`", library, node),
    slower("The same through `npx tsx runner`, beside an idle `npx tsx`", checkout, tsx),
  ];
};

const jobs: Section = async (stage, { rounds }) => {
  const withJobs = (many: number, ...more: string[]): Sample =>
    stage.installed(...REFERENCE, "--jobs", String(many), ...more);
  const [two, one, cliTwo, cliOne, checkout] = await medians(
    rounds,
    withJobs(2),
    withJobs(1),
    withJobs(2, "--surface", "cli"),
    withJobs(1, "--surface", "cli"),
    stage.checkout("--engine", "./impl"),
  );
  return [
    faster("The whole reference with `--jobs 2`, beside `--jobs 1`", two, one, "1.6× faster"),
    faster("Its CLI cases alone", cliTwo, cliOne, "1.6× faster"),
    { work: "The whole reference through `npx tsx runner`", measured: duration(checkout) },
    { work: "Its largest process, installed", measured: `${count((await stage.usage(REFERENCE)).peakMb)} MB` },
  ];
};

const search: Section = async (stage, { rounds }) => {
  const generating = ["--engine", "counting-adapter.js", "--only", "TM-AT-17/generated/effects", "--stress", "3"];
  const [programs] = await medians(rounds, async () => {
    rmSync(stage.path("programs"), { force: true });
    const ms = await stage.installed(...generating)();
    return (1000 * statSync(stage.path("programs")).size) / ms;
  });

  const workshop = new Workshop();
  const racy = (await loadFaults()).filter(({ name }) => name === "realpath-then-open");
  const race = { only: ["CAP-AT-11/deny-all/race/folder"], surface: "embedding" as const };
  const engine = await workshop.newEngine();
  const [caught] = await engine
    .withPatch({ name: "racy", edits: racy.flatMap(({ edits }) => edits) }, (run) =>
      medians(rounds + 8, async () => {
        const { gate, durationMs } = await run(race);
        if (gate.holds) throw new Error("the race was not caught");
        return durationMs;
      }),
    )
    .finally(() => workshop.remove());
  return [
    { work: "Generated programs, each run on both backends", measured: `${count(programs)}/s` },
    { work: "A whole run that catches a check-then-open race", measured: duration(caught) },
  ];
};

export const DETAILS: Record<string, Section> = { ways, messages, cli, acl, start, jobs, search };
