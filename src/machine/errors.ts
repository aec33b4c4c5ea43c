/** No answer can be given, and the message says why. It ends the run with exit 2 and no stack trace. */
export class UserError extends Error {}

const CAUSES = new Map(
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

/** A system error in plain words. Anything else is a fault of ours, and is thrown again. */
export function causeOf(error: unknown): string {
  const code = errorCode(error);
  if (code === undefined) throw error;
  return CAUSES.get(code) ?? `system error ${code}`;
}

/** The result, or undefined after a system error. */
export function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    causeOf(error);
    return undefined;
  }
}

/** The result, or undefined after a `Stop`. */
export function unlessUserError<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** For an exception in the reading of one file, which then costs only that file's answer. A `Stop` is thrown again. */
export function internalCause(error: unknown): string {
  if (error instanceof UserError) throw error;
  if (error instanceof LimitReached) return error.message;
  // The message is left out, since it may quote the file.
  return error instanceof RangeError
    ? "too large or too deeply nested to read"
    : "reading it failed with an internal error";
}

/** A file is past a stated limit. It becomes an `unreadable` entry, whose line is the message, and the scan goes on. */
export class LimitReached extends Error {
  readonly path: string;

  constructor(path: string, limit: string) {
    super(limit);
    this.path = path;
  }
}
