/** The changes that must not alter a row's verdict. A play takes at most one from each list. */
export const AXES = [
  ["in-a-tail-call", "in-a-callback", "in-an-f-string"],
  ["then-fails"],
  ["in-a-function", "in-a-closure", "in-a-loop", "in-a-handler"],
  ["in-a-module"],
  ["narrow-old-variables", "wide-old-variables"],
  ["after-every-grant", "after-a-failure", "after-a-cancel", "after-a-budget-stop"],
  ["after-a-look-alike", "second-run"],
  ["unlinked"],
  ["by-ticket"],
  ["small-slices", "paused"],
  ["audited", "slow-sink"],
] as const;

export type ChangeName = (typeof AXES)[number][number];

export const CHANGE_NAMES: ChangeName[] = AXES.flat();
