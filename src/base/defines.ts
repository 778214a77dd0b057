/** Macros that the build defines, as with `-D NAME=value`. */
export type Defines = Readonly<Record<string, string>>;
