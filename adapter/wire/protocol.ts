/** The fixed numbers and names of the wire protocol. Loads nothing else, so that an adapter starts quickly. */

export const PROTOCOL_VERSION = 1;

/** The environment variable with the path that the adapter reads from. */
export const READ_VARIABLE = "CAPCONF_WIRE_READ";
/** The environment variable with the path that the adapter writes to. */
export const WRITE_VARIABLE = "CAPCONF_WIRE_WRITE";

/** The longest line that an adapter may send. */
export const MAX_LINE_BYTES: number = 32 * 1024 * 1024;
/** How deeply an adapter may nest arrays and objects. */
export const MAX_DEPTH = 1024;
/** The most that an adapter may write to its stdout and stderr together during one step. */
export const MAX_OUTPUT_BYTES: number = 16 * 1024 * 1024;
