export const MIB = 1024 * 1024;

/** The size of one file, after decompression. */
export const MOST_BYTES = 256 * MIB;
/** The size of what is parsed in one piece. The API server stores no object above a few MiB. */
export const MOST_OBJECT_SIZE = 32 * MIB;
/** The values in one piece of JSON. A value may take 2 bytes as text, and 30 times that once it is parsed. */
export const MOST_VALUES = 2_000_000;
/** The files in one folder or upload, including those that are skipped. */
export const MOST_FILES = 100_000;
export const MOST_NODES = 100_000;
/** Objects and rows of any kind, repeats included. */
export const MOST_RECORDS = 1_000_000;
/** Lines of one file that belong to no format, such as the pods and events in the description of a node. */
export const MOST_STRAY_LINES = 5_000_000;
