/** The reference as a target: `--engine ./impl`. */
import type { Target } from "../adapter/target/index.ts";

export default { name: "capconf reference" } satisfies Target;
