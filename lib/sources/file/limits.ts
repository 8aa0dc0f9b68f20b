export const MIB = 1024 * 1024;

/** Of one file, after decompression. */
export const MOST_BYTES = 256 * MIB;
export const MOST_DEPTH = 100;
/** Of what is parsed in one piece. The API server stores no object above a few MiB. */
export const MOST_OBJECT_SIZE = 32 * MIB;
/** Of the JSON that is parsed in one piece. A value may take 2 bytes there, and 30 times that in memory. */
export const MOST_VALUES = 2_000_000;
/** How many times its own size YAML may grow through aliases. */
export const MOST_ALIAS_GROWTH = 20;
/** Of one folder or upload, those that are skipped included. */
export const MOST_FILES = 100_000;
export const MOST_NODES = 100_000;
/** Objects and rows of any kind, repeats included. */
export const MOST_RECORDS = 1_000_000;
/** Lines of one file that belong to no format, such as the pods and events in the description of a node. */
export const MOST_STRAY_LINES = 5_000_000;
