/** Joins alternatives into one regular expression that must match the whole text: `["a", "b+"]` is `^(?:a|b+)$`. */
export function anchoredRegExp(alternatives: readonly string[], flags?: string): RegExp {
  return new RegExp(`^(?:${alternatives.join("|")})$`, flags);
}
