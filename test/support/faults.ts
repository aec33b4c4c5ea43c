// Simulates an internal error, to test that it is contained and reported.

/**
 * Makes `machine.files[method]` of a `world()` throw a TypeError, as a bug would, for every path that ends in `ending`.
 * Returns the same world.
 */
export function injectFault(ending, box, method = "kind") {
  const { files } = box.machine;
  const original = files[method];
  files[method] = (path, ...rest) => {
    if (path.endsWith(ending)) throw new TypeError("a fault");
    return original(path, ...rest);
  };
  return box;
}
