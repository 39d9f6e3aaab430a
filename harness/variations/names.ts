/** The changes that must not alter a row's verdict. A play takes at most one from each axis. */
const AXIS = {
  effect: ["in-a-tail-call", "in-a-callback", "in-an-f-string"],
  ending: ["then-fails"],
  block: ["in-a-function", "in-a-closure", "in-a-loop", "in-a-handler"],
  module: ["in-a-module"],
  variables: ["narrow-old-variables", "wide-old-variables"],
  history: ["after-every-grant", "after-a-failure", "after-a-cancel", "after-a-budget-stop"],
  repeat: ["after-a-look-alike", "second-run"],
  start: ["unlinked"],
  replies: ["by-ticket"],
  polls: ["small-slices", "paused"],
  audit: ["audited", "slow-sink"],
} as const;

export type ChangeName = (typeof AXIS)[keyof typeof AXIS][number];
export type Axis = readonly ChangeName[];

export const AXES: Axis[] = Object.values(AXIS);
export const CHANGE_NAMES: ChangeName[] = AXES.flat();

export const EFFECT_SITES: Axis = AXIS.effect;
export const AUDITS: Axis = AXIS.audit;
export const EARLIER_RUNS: Axis[] = [AXIS.history, AXIS.repeat];
/** Each of these doubles the time of a play. */
export const COSTLY_AXES: Axis[] = [...EARLIER_RUNS, AUDITS];
