/** Returns the cached value for `key`, computing and storing it on first use. `undefined` is computed every time. */
export function memo<K, V>(cache: Map<K, V>, key: K, make: (key: K) => V): V {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const made = make(key);
  cache.set(key, made);
  return made;
}
