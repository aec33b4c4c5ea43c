// For tests of guards, which start the program by its absolute path and with an empty environment.
import { chmodSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Installs the package for a `scratch()`, and puts `gledach-snare` on its PATH. `folder` is the name of the folder that
 * it is installed in. Returns the launcher's path.
 */
export function installCommand(box, folder = "lib") {
  const copy = join(box.root, folder, "node_modules/gledach-snare");
  mkdirSync(dirname(copy), { recursive: true });
  renameSync(dirname(dirname(box.install())), copy);
  const launcher = join(copy, "bin/snare.cjs");
  // A guard drops NODE_OPTIONS, so the launcher itself has to keep the test away from this machine's /etc.
  const preload = `require(${JSON.stringify(join(box.root, "own-system.cjs"))});`;
  writeFileSync(launcher, readFileSync(launcher, "utf8").replace("\n", `\n${preload}\n`));
  chmodSync(launcher, 0o755);
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  symlinkSync(launcher, join(bin, "gledach-snare"));
  symlinkSync(process.execPath, join(bin, "node"));
  box.env.PATH = `${bin}:${box.env.PATH}`;
  return launcher;
}
