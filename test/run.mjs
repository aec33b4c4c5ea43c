// Runs every *.test.ts under node:test. Node 20 cannot find them by a pattern itself.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const files = readdirSync(import.meta.dirname, { recursive: true })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => join(import.meta.dirname, name));
const { status } = spawnSync(process.execPath, ["--import", "tsx", "--test", ...files.sort()], { stdio: "inherit" });
process.exit(status ?? 1);
