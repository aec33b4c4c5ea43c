/** Makes a world's machine throw, as a bug of ours would, whenever it is asked this about a path with this ending. */
export function failingAt(ending, box, method = "kind") {
  const { files } = box.machine;
  const own = files[method];
  files[method] = (path, ...rest) => {
    if (path.endsWith(ending)) throw new TypeError("a fault");
    return own(path, ...rest);
  };
  return box;
}
