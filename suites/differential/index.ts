import type { Case } from "../case.ts";

export default [] as Case[];
