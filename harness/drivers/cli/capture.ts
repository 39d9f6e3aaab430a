/** Runs one command to its end, within limits of time and output. */
import { Supervised } from "../../process/supervised.ts";

export interface Captured {
  /** `flood`: it passed the output limit. `stopped`: the caller's signal ended it. `unstarted`: see `stderr`. */
  ended: "exit" | "signal" | "timeout" | "flood" | "stopped" | "unstarted";
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export interface CaptureOptions {
  cwd: string;
  env: Record<string, string>;
  /** A file descriptor. */
  stdin: number | "ignore";
  timeoutMs: number;
  maxOutputBytes: number;
  stop?: AbortSignal;
}

export async function capture(words: string[], options: CaptureOptions): Promise<Captured> {
  const { cwd, env, stdin, timeoutMs, maxOutputBytes, stop } = options;
  const command = new Supervised(words, { cwd, env, stdio: [stdin, "pipe", "pipe"] });
  const chunks: Record<"stdout" | "stderr", Buffer[]> = { stdout: [], stderr: [] };
  let bytes = 0;
  let cutShort: Captured["ended"] | undefined;
  const end = (why: Captured["ended"]): void => {
    cutShort ??= why;
    void command.stop();
  };
  const onStop = (): void => end("stopped");
  const timer = setTimeout(end, timeoutMs, "timeout");
  stop?.addEventListener("abort", onStop);
  for (const stream of ["stdout", "stderr"] as const) {
    command.child[stream]?.on("data", (chunk: Buffer) => {
      // What it says of being ended is not its answer.
      if (cutShort) return;
      chunks[stream].push(chunk);
      bytes += chunk.length;
      if (bytes > maxOutputBytes) end("flood");
    });
  }
  const { code, signal, error } = await command.ended;
  clearTimeout(timer);
  stop?.removeEventListener("abort", onStop);
  if (cutShort) await command.stop();
  const [stdout, stderr] = [Buffer.concat(chunks.stdout).toString(), error ?? Buffer.concat(chunks.stderr).toString()];
  const ended = error ? "unstarted" : (cutShort ?? (signal ? "signal" : "exit"));
  return { ended, code: cutShort ? null : code, signal, stdout, stderr };
}
