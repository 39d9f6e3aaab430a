import { cases, completed, fixedClock } from "capconf/rows";

export default cases("CAP-AT-06", [
  {
    name: "our-launch-day",
    clause: "now-uses-only-the-clock",
    grant: { clock: fixedClock(1_800_000_000), stdout: true },
    script: "print(now())",
    expect: { outcome: completed, stdout: "1800000000\n" },
  },
]);
