/** Returns the cached value for `key`, computing and storing it on first use. `undefined` is computed every time. */
export function memo<K, V>(cache: Map<K, V>, key: K, compute: (key: K) => V): V {
  const cached = cache.get(key);
  if (cached !== undefined) return cached;
  const value = compute(key);
  cache.set(key, value);
  return value;
}
