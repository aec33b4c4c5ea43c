// Converts the `file:` URIs that VS Code writes in place of some paths.
import { unescape as unescapeUrl } from "node:querystring";

/** Returns the path of a `file:` URI, including Windows drive and network paths, on any platform. */
export function fileUriToPath(uri: string | undefined): string | undefined {
  if (!uri?.startsWith("file://") || !URL.canParse(uri)) return undefined;
  const { host, pathname } = new URL(uri);
  const path = unescapeUrl(pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  return host ? `//${host}${path}` : path;
}
