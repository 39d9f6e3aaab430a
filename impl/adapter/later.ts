/** The adapter of an engine that follows revision 2026-11-21. */
import type { EmbeddingAdapter, Host } from "../../adapter/index.ts";
import { followingLater } from "../spec.ts";
import adapter from "./index.ts";

const steps = Object.entries(adapter).map(([name, step]) => [
  name,
  (params: never, host: Host) => followingLater(() => step(params, host)),
]);

export default Object.fromEntries(steps) as EmbeddingAdapter;
