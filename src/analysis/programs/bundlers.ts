// Records what a bundler writes. It only reads its entry files, but they run if a later command runs the bundle.

import { basename } from "../../machine/paths.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { toFileContentsValue } from "../files/resolve-path.ts";
import { recordWrites } from "../shell/file-uses.ts";
import { detectLanguageByExtension } from "../tables/languages.ts";
import { listOptionValues } from "../tables/options.ts";

const OUTPUT_OPTIONS = "-o -d --outfile --outdir --out-file --out-dir --outDir --file --dir --out".split(" ");

export function recordBundles(call: CommandCall): void {
  const outputs = listOptionValues(call.argv, OUTPUT_OPTIONS);
  const entries = call.argv.filter(
    ({ text }) => !text.startsWith("-") && !outputs.includes(text) && detectLanguageByExtension(text) === "javascript",
  );
  for (const entry of entries) {
    const names = [basename(entry.text).replace(/\.\w+$/, ""), "index", "main"].flatMap((name) =>
      ["js", "mjs", "cjs"].map((type) => `${name}.${type}`),
    );
    // An output may be a file or a folder.
    const inFolders = [...outputs, "dist"].flatMap((folder) => names.map((name) => `${folder}/${name}`));
    const targets = [...outputs, ...inFolders].map((text) => ({ text }));
    recordWrites({ ...call.shell, cwds: [call.cwd] }, targets, [toFileContentsValue(call, entry)]);
  }
}
