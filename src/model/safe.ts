declare const SAFE: unique symbol;

/** Text that may be stored and printed: redacted, on one line, with every character visible. */
export type Safe = string & { readonly [SAFE]: true };
