// Reads the file that a server's `envFile` setting names.
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { readSharedDotenv, SHARED_DOTENV_FILE } from "./env.ts";
import { hasUnknownVariable, requestNamedFiles } from "./named-paths.ts";

/** Yields a server's finding, and then the read requests for its env files. */
export function* addEnvFileReads(server: Finding<SettingsFile>, paths: readonly string[]): Results {
  const { file } = server;
  yield paths.some((path) => hasUnknownVariable(file.context, path))
    ? { ...server, notFollowedReason: "the path of its envFile has a variable whose value is not known" }
    : server;
  for (const path of paths) yield* requestNamedFiles(file, path, SHARED_DOTENV_FILE, readSharedDotenv);
}
