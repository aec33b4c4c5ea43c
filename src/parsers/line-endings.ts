/** The bytes with LF in the place of CRLF. Absent unless every LF is part of a CRLF. */
export function withLf(bytes: Buffer): Buffer | undefined {
  const text = bytes.includes("\r\n") ? bytes.toString("latin1") : undefined;
  return text && !/(?<!\r)\n/.test(text) ? Buffer.from(text.replaceAll("\r\n", "\n"), "latin1") : undefined;
}
