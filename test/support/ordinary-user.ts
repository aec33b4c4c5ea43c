import { chmodSync } from "node:fs";

/** Root may read and write anything, so as root this runs the command as nobody. Skips the test if it cannot. */
export function asOrdinaryUser(t, box) {
  const options = { launcher: box.install(), ...(process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {}) };
  chmodSync(box.root, 0o777);
  if (box.runWith(options, "--version").code === 0) return (...args) => box.runWith(options, ...args);
  t.skip("this Node cannot be run by another user");
}
