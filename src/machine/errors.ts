// The errors that are expected at run time, and helpers that describe or ignore them.

/** A failure that is explained to the user. The run ends with its message, exit code 2 and no stack trace. */
export class UserError extends Error {}

/** Returns the message for an error that ends a command. It still has to be redacted. */
export function describeFailure(error: unknown): string {
  if (error instanceof UserError) return error.message;
  return `internal error, so there is no answer: ${error instanceof Error ? error.message : error}`;
}

const SYSTEM_ERROR_DESCRIPTIONS = new Map(
  Object.entries({
    EACCES: "permission denied",
    EPERM: "permission denied",
    ERR_ACCESS_DENIED: "permission denied by Node's permission model",
    ELOOP: "a loop of links",
    EISDIR: "a folder, not a file",
    ENOTDIR: "a part of the path is not a folder",
    EEXIST: "a file is in the way",
    ENOENT: "no such file or folder",
    ENAMETOOLONG: "the path is too long",
    ENOSPC: "the disk is full",
    EDQUOT: "the disk quota is used up",
    EFBIG: "the file size limit is reached",
    EROFS: "the file system is read-only",
    EBUSY: "another program has it locked",
    EIO: "an input or output error",
  }),
);

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Describes a system error in plain words. An error without a code is a bug in this program, and is rethrown. */
export function describeSystemError(error: unknown): string {
  const code = errorCode(error);
  if (code === undefined) throw error;
  return SYSTEM_ERROR_DESCRIPTIONS.get(code) ?? `system error ${code}`;
}

/** Returns the action's result, or undefined if it throws a system error. */
export function ignoreSystemError<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/** Returns the action's result, or undefined if it throws a `UserError`. */
export function ignoreUserError<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Describes an exception thrown while reading one file, so that the scan can go on. A `UserError` is rethrown. */
export function describeInternalError(error: unknown): string {
  if (error instanceof UserError) throw error;
  if (error instanceof LimitReached) return error.message;
  // The exception's own message is left out, because it may quote a secret from the file.
  return error instanceof RangeError
    ? "too large or too deeply nested to read"
    : "reading it failed with an internal error";
}

/** A file exceeds a documented limit. The scan goes on, and records an `unreadable` entry with this message. */
export class LimitReached extends Error {
  readonly path: string;

  constructor(path: string, limit: string) {
    super(limit);
    this.path = path;
  }
}
