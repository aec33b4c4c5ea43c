/** Matches a text that is, as a whole, one of these regular expressions. */
export function anyOf(sources: readonly string[], flags?: string): RegExp {
  return new RegExp(`^(?:${sources.join("|")})$`, flags);
}
