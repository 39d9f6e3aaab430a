import type { Value } from "../../adapter/data.ts";

/** Floats that a trip through JSON, an Int, a binary32 or a short text would change. */
export const ODD_FLOATS: Value[] = "NaN inf -inf -0 0 3 0.30000000000000004 5e-324 1.7976931348623157e308"
  .split(" ")
  .map((value) => ({ type: "float", value }));
