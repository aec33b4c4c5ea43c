#!/usr/bin/env node
// The launcher by the name that it has in a clone. The installed command is snare.cjs, which Node starts sooner.
// Importing even one of Node's own modules costs a twentieth of a quiet check. Before 20.16 there is no other way.
const { createRequire } = process.getBuiltinModule?.("node:module") ?? (await import("node:module"));
createRequire(import.meta.url)("./snare.cjs");
