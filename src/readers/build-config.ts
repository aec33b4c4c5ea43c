// Build configuration that is code, and so runs whenever its tool is started, also by an editor. It changes with
// ordinary work, so it is watched only for signals, unless a hook reaches it.

import { flaggedLineLocations, folderLocations, rootedPaths } from "./api/locations.ts";
import { type FlaggedFileKind, requestFlaggedLines } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";

const BUILD_CONFIG: FlaggedFileKind = { when: "auto", event: "buildConfig", contents: "code" };
const DESCRIPTION = "the lines that have a signal of high risk";

const NAMES = [
  ...["js", "cjs", "mjs", "ts", "cts", "mts"].map((extension) => `*.config.${extension}`),
  ...["js", "cjs", "mjs"].map((extension) => `.*rc.${extension}`),
  ...["*.conf.js", "webpack.*.js", "webpack.*.ts", "gulpfile.*", "Gruntfile.js", ".pnpmfile.*"],
  ...["setup.py", "conftest.py", "noxfile.py", "build.rs", "*.gradle", "*.gradle.kts"],
];
const RUBY_NAMES = ["Rakefile", "Gemfile", "*.gemspec"];
const CONFIG_FOLDERS = [".config", ".storybook", ".vitepress"];

export const tool: Tool = {
  name: "build-config",
  title: "Build configuration",
  docs: "https://vite.dev/config/",
  ignores: "Every other line, and the files that these import.",
  locations: [
    ...flaggedLineLocations(rootedPaths("tree", ...NAMES), DESCRIPTION, BUILD_CONFIG),
    ...flaggedLineLocations(rootedPaths("tree", ...RUBY_NAMES), DESCRIPTION, { ...BUILD_CONFIG, language: "other" }),
    ...folderLocations(
      rootedPaths("tree", ...CONFIG_FOLDERS),
      "such lines of the JavaScript and TypeScript files in the folder",
      (context, folder) =>
        ["*.*js", "*.*ts"].map((pattern) => requestFlaggedLines(context, folder, pattern, BUILD_CONFIG)),
    ),
  ],
  eventDescriptions: {
    buildConfig: "when its tool builds, tests or lints the project, which an editor may do unasked",
  },
};
