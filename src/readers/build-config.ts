// Build configuration that is code, and so runs whenever its tool is started, also by an editor. It changes with
// ordinary work, so it is watched only for signals, unless a hook reaches it.

import { rootedPaths, signalFileLocations } from "./api/locations.ts";
import type { Tool } from "./api/tool.ts";

const NAMES = [
  ...["js", "cjs", "mjs", "ts", "cts", "mts"].map((extension) => `*.config.${extension}`),
  ...["js", "cjs", "mjs"].map((extension) => `.*rc.${extension}`),
  ...["*.conf.js", "webpack.*.js", "gulpfile.*", "Gruntfile.js", ".pnpmfile.*"],
  ...["setup.py", "conftest.py", "noxfile.py"],
  ...["build.rs", "*.gradle", "*.gradle.kts", "Rakefile", "Gemfile", "*.gemspec"],
];

export const tool: Tool = {
  name: "build-config",
  title: "Build configuration",
  docs: "https://vite.dev/config/",
  ignores: "Every other line, and the files that these import.",
  locations: signalFileLocations(rootedPaths("tree", ...NAMES), "the lines that have a signal of high risk", {
    when: "auto",
    event: "buildConfig",
    contents: "code",
  }),
  eventDescriptions: {
    buildConfig: "when its tool builds, tests or lints the project, which an editor may do unasked",
  },
};
