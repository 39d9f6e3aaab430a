/** Runs one process tree to its end, within limits of time and output. */
import { killTree, startTree } from "../process/tree.ts";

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

export function capture(words: string[], options: CaptureOptions): Promise<Captured> {
  const { cwd, env, stdin, timeoutMs, maxOutputBytes, stop } = options;
  return new Promise((resolve) => {
    const child = startTree(words, { cwd, env, stdio: [stdin, "pipe", "pipe"] });
    const chunks: Record<"stdout" | "stderr", Buffer[]> = { stdout: [], stderr: [] };
    let bytes = 0;
    let cutShort: Captured["ended"] | undefined;
    const end = (why: Captured["ended"]): void => {
      cutShort ??= why;
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) killTree(child.pid);
      // A process that left the group may still hold the pipes.
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    const onStop = (): void => end("stopped");
    const timer = setTimeout(end, timeoutMs, "timeout");
    stop?.addEventListener("abort", onStop);
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.on("data", (chunk: Buffer) => {
        chunks[stream].push(chunk);
        bytes += chunk.length;
        if (bytes > maxOutputBytes) end("flood");
      });
    }
    child.once("error", (error) => {
      chunks.stderr.push(Buffer.from(error.message));
      end("unstarted");
    });
    child.once("close", (code, signal) => {
      clearTimeout(timer);
      stop?.removeEventListener("abort", onStop);
      const [stdout, stderr] = [Buffer.concat(chunks.stdout).toString(), Buffer.concat(chunks.stderr).toString()];
      resolve({ ended: cutShort ?? (signal ? "signal" : "exit"), code, signal, stdout, stderr });
    });
  });
}
