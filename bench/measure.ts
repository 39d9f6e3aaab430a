/** Timing, side by side. */
import { spawn } from "node:child_process";
import { once } from "node:events";

export type Sample = () => Promise<number>;

export interface Row {
  work: string;
  measured: string;
  beside?: string;
  ratio?: string;
  reach?: string;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** The median of each side. The sides take turns, so that a change in the machine's mood reaches all of them. */
export async function medians<Sides extends Sample[]>(
  rounds: number,
  ...sides: Sides
): Promise<{ [Index in keyof Sides]: number }> {
  const samples = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) samples[index]?.push(await side());
  }
  return samples.map(median) as { [Index in keyof Sides]: number };
}

export function timed(work: () => Promise<unknown>): Sample {
  return async () => {
    const began = performance.now();
    await work();
    return performance.now() - began;
  };
}

export interface Running {
  env?: NodeJS.ProcessEnv;
  /** A command that ends with a higher code measures nothing. Default: 0. */
  worstExit?: number;
}

export async function runToEnd(
  [program = "", ...args]: string[],
  cwd: string,
  { env, worstExit = 0 }: Running = {},
): Promise<void> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "inherit"] });
  const [code] = await once(child, "close");
  if (code === null || code > worstExit) throw new Error(`${[program, ...args].join(" ")} ended with ${code}`);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function count(value: number): string {
  return Math.round(value).toLocaleString("en");
}

export function slower(work: string, ms: number, besideMs: number, reach?: string): Row {
  const ratio = `${(ms / besideMs).toFixed(2)}× the time`;
  return { work, measured: duration(ms), beside: duration(besideMs), ratio, reach: reach && `at most ${reach}` };
}

export function faster(work: string, ms: number, besideMs: number, reach?: string): Row {
  const ratio = `${(besideMs / ms).toFixed(2)}× faster`;
  return { work, measured: duration(ms), beside: duration(besideMs), ratio, reach };
}
