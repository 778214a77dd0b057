/** Macros that the build defines, as with `-D NAME=value`. */
export type Defines = Readonly<Record<string, string>>;

/** The files that `#include` can reach: each one's text, by its name. */
export type Headers = Readonly<Record<string, string>>;
