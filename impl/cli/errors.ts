/** Stops the command with a diagnostic and exit 1. */
export class CommandError extends Error {}

/** A CommandError that is followed by the usage text. */
export class UsageError extends CommandError {}
