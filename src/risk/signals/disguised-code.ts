// High: code is kept in a file that is named as a font, an image or other media, which nobody reads in a review.
import { basename } from "../../machine/paths.ts";
import { describePath, type RawSignal, type Subject, selectActions, selectOrigins } from "./signal.ts";

const MEDIA_NAME = /\.(?:woff2?|[ot]tf|eot|png|jpe?g|gif|ico|webp|bmp|svg|avif|mp[34]|wav|pdf)$/i;

export function isNamedLikeMedia(path: string): boolean {
  return MEDIA_NAME.test(path);
}

export function findRunsOfMediaFiles(subject: Subject): RawSignal[] {
  return selectActions(subject, "run").flatMap((run) =>
    selectOrigins(run, "file")
      .filter(({ path }) => isNamedLikeMedia(path))
      .map((file): RawSignal => {
        const path = describePath(file.path);
        return {
          kind: "disguised-code",
          sentence: `runs ${path}, which is named like a font or image`,
          path,
          place: run.place,
        };
      }),
  );
}

/** A real font or image is binary, or else is SVG or a Git LFS pointer. */
export function findCodeInMediaFile(path: string, text: string): RawSignal[] {
  const start = text.slice(0, 1000);
  if (!isNamedLikeMedia(path) || /[\0\ufffd]|^\s*(?:<|%PDF|version https:|$)/.test(start)) return [];
  const sentence = `has code in ${basename(path)}, which is named like a font or image`;
  return [{ kind: "disguised-code", sentence, place: { text, offset: text.search(/\S/) } }];
}
