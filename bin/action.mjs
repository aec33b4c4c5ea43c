// The entry file of the GitHub Action. The runner neither installs nor builds an action, so this runs the source.
import { readFileSync } from "node:fs";

// A crash's own message is not printed: it could quote the pull request, and the runner obeys commands in the log.
process.on("uncaughtException", (error) => {
  console.log(`::error title=gledach-snare::internal error, so there is no answer: ${error?.code ?? error?.name}`);
  process.exit(2);
});

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const { runAction } = await import("../src/cli/action/main.ts");
process.exitCode = await runAction(version);
