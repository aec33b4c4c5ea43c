// Loaded into every process that a test starts. It moves the system's settings folders to beside this file, so that
// no test reads, or depends on, those of the machine that it runs on.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

/** The thread that runs the commands of many tests sets this before each command. */
exports.root = __dirname;

const moved = (path) => (/^\/(?:etc|Library|usr\/share\/git-core)(?:\/|$)/.test(path) ? exports.root + path : path);

function redirect(owner, name) {
  const real = owner[name];
  owner[name] = Object.assign((path, ...rest) => real(moved(path), ...rest), real);
}

for (const name of ["statSync", "lstatSync", "openSync", "readdirSync", "readlinkSync", "realpathSync"])
  redirect(fs, name);
redirect(fs.realpathSync, "native");
syncBuiltinESMExports();
