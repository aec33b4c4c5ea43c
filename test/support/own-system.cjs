// Preloaded into every process that a test starts. It redirects system paths, such as /etc and /Library, to
// below `root`, so that no test reads or depends on the settings of the machine that it runs on.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

/**
 * By default this is the scratch folder into which `scratch()` copies this file. command-thread.cjs serves many
 * scratch folders, so it sets `root` before each command.
 */
exports.root = __dirname;

const SYSTEM_PATH =
  /^(?:\/usr|\/usr\/local|\/opt\/\w+|\/home\/linuxbrew\/\.linuxbrew)?\/(?:etc|Library|Applications|share\/git-core)(?:\/|$)/;
const moved = (path) => (SYSTEM_PATH.test(path) ? exports.root + path : path);

function redirect(owner, name) {
  const real = owner[name];
  owner[name] = Object.assign((path, ...rest) => real(moved(path), ...rest), real);
}

for (const name of ["statSync", "lstatSync", "openSync", "readdirSync", "readlinkSync", "realpathSync"])
  redirect(fs, name);
redirect(fs.realpathSync, "native");
syncBuiltinESMExports();
