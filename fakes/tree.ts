/** An entry of a folder tree: a file's text, raw bytes in hex, a symlink, or an empty folder. */
export type TreeEntry = string | { hex: string } | { link: string } | { dir: true };

/** A folder tree as plain data, by `/`-separated path. Parents are implied; a snapshot lists only empty folders. */
export type Tree = Record<string, TreeEntry>;
