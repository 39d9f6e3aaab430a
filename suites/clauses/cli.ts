import type { Clause } from "./clause.ts";

export default [] as Clause[];
