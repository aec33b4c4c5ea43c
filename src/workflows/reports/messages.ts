// Redacts warnings and error messages, which can quote paths and text from the user's files.

import type { Safe } from "../../model/safe.ts";
import { toSafeText } from "../../redact/safe.ts";

const MAX_MESSAGE_LENGTH = 4000;

export function redactMessage(message: string): Safe {
  return toSafeText(message, MAX_MESSAGE_LENGTH, "path");
}
