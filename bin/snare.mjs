#!/usr/bin/env node
// Starts the launcher from a clone, as `node bin/snare.mjs`. An installed package uses snare.cjs, which starts faster.
// Importing even a built-in module adds 5% to a quiet check, so `import` is only the fallback for Node before 20.16.
const { createRequire } = process.getBuiltinModule?.("node:module") ?? (await import("node:module"));
createRequire(import.meta.url)("./snare.cjs");
