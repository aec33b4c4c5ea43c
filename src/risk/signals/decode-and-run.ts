// High: text is decoded, unpacked or decrypted, and then run as code.
import { dropUnknown } from "../actions/texts.ts";
import { type RawSignal, type Subject, selectActions, selectOrigins } from "./signal.ts";

export function findDecodeAndRun(subject: Subject): RawSignal[] {
  return selectActions(subject, "run").flatMap((run): RawSignal[] => {
    const decoded = selectOrigins(run, "decoded");
    // Unpacking a download is part of downloading it.
    const detail = decoded.map(({ encoded }) => dropUnknown(encoded)).join("");
    if (decoded.length === 0 || (detail === "" && selectOrigins(run, "download").length > 0)) return [];
    return [{ kind: "decode-and-run", sentence: "decodes text and runs it", detail, place: run.place }];
  });
}
