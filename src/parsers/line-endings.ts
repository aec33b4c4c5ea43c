/** Converts CRLF line endings to LF. Returns undefined unless the bytes have line endings and all of them are CRLF. */
export function convertCrlfToLf(bytes: Buffer): Buffer | undefined {
  const text = bytes.includes("\r\n") ? bytes.toString("latin1") : undefined;
  return text && !/(?<!\r)\n/.test(text) ? Buffer.from(text.replaceAll("\r\n", "\n"), "latin1") : undefined;
}
