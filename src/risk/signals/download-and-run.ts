// High: a download is run as code, at once or after it is saved to a file.
import { dropUnknown, findHost } from "../actions/texts.ts";
import { describeHost, type RawSignal, type Subject, selectActions, selectOrigins } from "./signal.ts";

/** Anyone can publish on these hosts, so a download from another account there is new, like one from another host. */
const ACCOUNT =
  /^\w+:\/\/(?:[\w.-]+\.)?(?:github(?:usercontent)?\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\/([^/]+)/i;

export function findDownloadAndRun(subject: Subject): RawSignal[] {
  return selectActions(subject, "run")
    .flatMap((run) => selectOrigins(run, "download"))
    .map(({ address, place }) => {
      const host = findHost(address);
      const sentence = `downloads code from ${describeHost(host)} and runs it`;
      const detail = ACCOUNT.exec(dropUnknown(address))?.[1];
      return { kind: "download-and-run", sentence, host, detail, address: dropUnknown(address, "…"), place };
    });
}
