// For tests of file permissions, which do not apply to root.
import { chmodSync } from "node:fs";

/**
 * Returns a function like `box.run` for a `scratch()` that never runs as root: under root, it runs as the user nobody.
 * If that is impossible, skips the test and returns undefined.
 */
export function asOrdinaryUser(t, box) {
  const options = { launcher: box.install(), ...(process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {}) };
  chmodSync(box.root, 0o777);
  if (box.runWith(options, "--version").code === 0) return (...args) => box.runWith(options, ...args);
  t.skip("this Node cannot be run by another user");
}
