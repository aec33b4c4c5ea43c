// Compiles the tests and the source that they import, once for the whole run. That is much faster than a TypeScript
// loader in each process.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire, SourceMap } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = resolve(import.meta.dirname, "../..");
const esbuild = createRequire(join(ROOT, "node_modules/tsx/package.json"))("esbuild");

/** Each batch ends with an empty test that has this title and the batch's index. If it is missing, tests were lost. */
export const END_OF_BATCH = "end of batch ";

/** Tests find fixtures through `import.meta`, so it has to describe the source file and not the compiled one. */
const keepImportMeta = {
  name: "keep-import-meta",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const meta = JSON.stringify({ filename: path, dirname: dirname(path) });
      // The declaration shares the first line, so that line numbers stay right.
      return { contents: `const sourceMeta = ${meta}; ${readFileSync(path, "utf8")}`, loader: "ts" };
    });
  },
};

/** Turns a position in a compiled file into `path:line:column` in the source. Lines and columns count from 1. */
function findSourcePosition(file, line, column) {
  const map = new SourceMap(JSON.parse(readFileSync(`${file}.map`, "utf8")));
  const { originalSource, originalLine, originalColumn } = map.findEntry(line - 1, column - 1);
  if (!originalSource) return `${file}:${line}:${column}`;
  return `${relative(ROOT, resolve(dirname(file), originalSource))}:${originalLine + 1}:${originalColumn + 1}`;
}

/**
 * Compiles each batch of test files into one file in `folder`. `toSourcePaths` rewrites the compiled positions in a
 * text, such as a stack trace, to point at the source. Doing that only for printed text is cheaper than
 * --enable-source-maps.
 */
export async function compileTests(batches, folder) {
  const entryPoints = batches.map((files, index) => {
    const path = join(folder, `batch-${index + 1}.js`);
    const imports = files.map((file) => `import ${JSON.stringify(file)};\n`).join("");
    const lastTest = `test(${JSON.stringify(`${END_OF_BATCH}${index}`)}, () => {});\n`;
    writeFileSync(path, `import { test } from "node:test";\n${imports}${lastTest}`);
    return path;
  });
  const options = {
    entryPoints,
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    sourcemap: true,
    sourcesContent: false,
    define: { "import.meta": "sourceMeta" },
    plugins: [keepImportMeta],
    logLevel: "error",
  };
  // esbuild prints its own errors.
  await esbuild.build(options).catch(() => process.exit(1));

  const toSourcePaths = (text) =>
    text
      .replace(/file:\/\/\S+?\.mjs/g, (url) => fileURLToPath(url))
      .replace(/(\/[^\s(]+\.mjs):(\d+):(\d+)/g, (position, file, line, column) =>
        existsSync(`${file}.map`) ? findSourcePosition(file, line, column) : position,
      );
  return { compiledFiles: entryPoints.map((path) => path.replace(/js$/, "mjs")), toSourcePaths };
}
