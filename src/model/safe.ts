// A branded string type, with which the compiler keeps unredacted text out of output and stored files.

declare const SAFE: unique symbol;

/** Text that may be stored and printed: redacted, on one line, with every character visible. See redact/safe.ts. */
export type Safe = string & { readonly [SAFE]: true };
