/** An engine whose scripts are single words, most of which make it misbehave. */
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { EmbeddingAdapter } from "../../../adapter/index.ts";

const hash = "0".repeat(64);
let backend: "tree" | "vm" = "tree";
let word = "";

const ACTIONS: Record<string, () => unknown> = {
  exit() {
    console.error("last words");
    process.exit(7);
  },
  loop() {
    for (;;);
  },
  /** Ends only once a second process has run it too. */
  async meet() {
    const file = process.env.TOY_MEETING as string;
    appendFileSync(file, `${process.pid}\n`);
    while (new Set(readFileSync(file, "utf8").trim().split("\n")).size < 2) await setTimeout(20);
  },
  sleep: () => new Promise(() => {}),
  throw() {
    throw new Error("thrown by the engine");
  },
  reject: () => void Promise.reject(new Error("nobody waits for this")),
  flood() {
    for (;;) process.stdout.write("x".repeat(2 ** 20));
  },
};

export default {
  describe: () => ({
    name: "toy",
    languageRevision: "0.11",
    backends: (process.env.TOY_BACKENDS?.split(",") as ["tree"]) ?? ["tree"],
    phase: Number(process.env.TOY_PHASE ?? 2),
    orders: [],
  }),
  buildEngine(params) {
    backend = params.backend ?? "tree";
    return { status: "ok" };
  },
  createContext: () => ({}),
  compile({ source }) {
    word = source;
    return { status: "ok", sourceHash: hash };
  },
  link: () => ({ status: "ok", graphHash: hash, scriptHash: hash, modules: [] }),
  async run() {
    await ACTIONS[word]?.();
    const ambient = () => [process.env.CAPCONF_CANARY, process.argv[2], readFileSync("canary.txt", "utf8")].join(" ");
    const safeMessage = word === "ambient" ? `${ambient()} ${process.env.TSUMUGI_SANDBOX}` : word;
    const outcome = ["wrong", "ambient"].includes(word)
      ? ({ kind: "RuntimeError", error: { code: "type", safeMessage, trace: [] } } as const)
      : ({ kind: "Completed" } as const);
    return { status: "finished", backend, outcome, text: { debug: "", display: "" } };
  },
} satisfies EmbeddingAdapter;
