import type { Patch } from "../patch.ts";

export default [
  {
    // A call is counted before its grant is checked, so what only a granted call pays may be a second reservation.
    name: "stdio-limits-are-a-second-reservation",
    edits: [
      [
        "capabilities/dispatcher.ts",
        "this.ensure({ Fuel: fuel, ...attempt, ...extra });",
        "this.ensure({ Fuel: fuel, ...attempt });\n    if (extra) this.ensure(extra);",
      ],
    ],
  },
] satisfies Patch[];
