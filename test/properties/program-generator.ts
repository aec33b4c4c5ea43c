// Generates small, harmless programs of shell, JavaScript and Python files that run each other in many ways.
// When a file runs, it appends its own path to the file named by the variable MARKS.
import { posix } from "node:path";

const FOLDERS = ["", "tools", "tools/steps", ".claude/hooks", "lib"];
const RUNNERS = { sh: "bash", js: "node", py: "python3" };

/** The start of a file in each language, which records that the file ran. */
const PREAMBLES = {
  sh: (path) => `#!/usr/bin/env bash\necho ${path} >> "$MARKS"\n`,
  js: (path) =>
    `#!/usr/bin/env node\nconst fs = require("fs"), path = require("path");\nfs.appendFileSync(process.env.MARKS, "${path}\\n");\n`,
  py: (path) =>
    `#!/usr/bin/env python3\nimport os, sys\nfrom pathlib import Path\nwith open(os.environ["MARKS"], "a") as marks: marks.write("${path}\\n")\n`,
};

// Each template below returns code that runs one target file, `tools/step1x.js` for example. It receives:
//   runner    the interpreter: `node`
//   file      the path from the project: `tools/step1x.js`; `bare` is the same path without the extension
//   folder    `tools`
//   name      `step1x.js`; `stem` is the same name without the extension
//   relative  the path from the caller's folder
//   id        a number that keeps variable names unique
//   hidden    the names of two environment variables that hold the name and the path, which the scanner cannot see

/** Ways for a shell script to run a file in any language. */
const FROM_SHELL = [
  ({ runner, file }) => `${runner} ${file}`,
  ({ file }) => `./${file}`,
  ({ runner, relative }) => `${runner} "$(dirname "\${BASH_SOURCE[0]:-.}")/${relative}"`,
  ({ runner, file }) => `timeout --signal KILL 20 ${runner} ${file}`,
  ({ file }) => `unheard-of ./${file}`,
  ({ runner, file }) => `unheard-of-line '${runner} ${file}'`,
  ({ runner, folder, name }) => `(cd ${folder} && ${runner} ${name})`,
  ({ runner, folder, name, id }) => `D${id}=${folder}; ${runner} "$D${id}/${name}"`,
  ({ runner, file, id }) => `f${id}() { ${runner} "$X${id}"; }\nX${id}=${file}\necho "$X${id}"\nf${id}`,
  ({ runner, folder, name, id }) => `g${id}() {\n  local dir=$1\n  ${runner} "$dir/$2"\n}\ng${id} ${folder} ${name}`,
  ({ file, id }) => `h${id}() { "$@"; }; h${id} ./${file}`,
  ({ runner, file, id }) => `L${id}=(${file}); for f in "\${L${id}[@]}"; do ${runner} "$f"; done`,
  ({ runner, file, id }) => `A${id}=(x ${file}); ${runner} "\${A${id}[1]}"`,
  ({ runner, folder, name, id }) =>
    `V${id}=none; for i in 1 2; do [ -f "$V${id}/${name}" ] && ${runner} "$V${id}/${name}"; V${id}=${folder}; done`,
  ({ runner, file }) => `echo ${file} | xargs ${runner}`,
  ({ runner, file }) => `echo ${file} | xargs -I % ${runner} %`,
  ({ runner, folder, name }) => `find ${folder} -maxdepth 1 -name ${name} -exec ${runner} {} \\;`,
  ({ runner, folder, name }) =>
    `ls ${folder} | grep -x ${name} | while read -r f; do ${runner} "${folder}/$f" </dev/null; done`,
  ({ runner, folder, name }) =>
    `while read -r f; do ${runner} "$f" </dev/null; done < <(find ${folder} -maxdepth 1 -name ${name})`,
  ({ runner, folder, stem }) => `${runner} "$(ls ${folder}/${stem}.* | head -n 1)"`,
  ({ runner, folder, stem }) => `for f in ${folder}/${stem}.??; do ${runner} "$f"; done`,
  ({ runner, file }) => `(set -- ${file}; ${runner} "$1")`,
  ({ runner, file }) => `eval "${runner} ${file}"`,
  ({ runner, file }) => `bash -c '${runner} "$1"' _ ${file}`,
  ({ runner, file }) => `env -u NONE TARGET=${file} bash -c '${runner} "$TARGET"'`,
  ({ runner, file }) => `case x in x) ${runner} ${file};; esac`,
  ({ runner, file }) => `t=$(mktemp); echo "${runner} ${file}" > "$t"; bash "$t"; rm "$t"`,
  ({ folder, name }) => `PATH="$PWD/${folder}:$PATH" ${name}`,
  ({ runner, folder, hidden }) => `${runner} "${folder}/$${hidden.name}"`,
  ({ runner, hidden }) => `${runner} "$${hidden.path}"`,
];

/** More ways for a shell script, by the target's language. */
const SHELL_TO = {
  sh: [({ file }) => `. ./${file}`, ({ file }) => `sed 1d ${file} | bash`, ({ file }) => `eval "$(cat ${file})"`],
  js: [({ bare }) => `node -r ./${bare} -e 0`, ({ bare }) => `node -e 'require("./${bare}")'`],
  py: [
    ({ folder, stem }) => `(cd ${folder} && python3 -Bm${stem})`,
    ({ folder, stem }) => `PYTHONPATH=${folder} python3 -uc 'import ${stem}'`,
    ({ file }) => `python3 -m runpy >/dev/null 2>&1; python3 -m cProfile -o /dev/null ${file}`,
  ],
};

const CHILD = 'require("child_process")';
const FROM_JAVASCRIPT = [
  ({ runner, file }) => `${CHILD}.execSync("${runner} ${file}");`,
  ({ runner, relative }) => `${CHILD}.spawnSync("${runner}", [path.join(__dirname, "${relative}")]);`,
  ({ runner, relative }) => `${CHILD}.execSync(\`${runner} "\${__dirname}/${relative}"\`);`,
  ({ runner, folder, name }) => `${CHILD}.execFileSync("${runner}", ["${name}"], { cwd: "${folder}" });`,
  ({ file, id }) => `const { execFileSync: go${id} } = ${CHILD};\nfor (const file of ["./${file}"]) go${id}(file);`,
  ({ runner, folder, name, id }) =>
    `const run${id} = (...words) => ${CHILD}.spawnSync(words[0], words.slice(1));\nrun${id}("${runner}", path.join("${folder}", "${name}"));`,
  ({ runner, folder, hidden }) =>
    `${CHILD}.spawnSync("${runner}", [path.join("${folder}", process.env.${hidden.name})]);`,
  ({ hidden }) => `${CHILD}.spawnSync("./" + process.env.${hidden.path});`,
];

const JAVASCRIPT_TO_JAVASCRIPT = [
  ({ relative }) => `require("./${relative.replace(/\.js$/, "")}");`,
  ({ relative }) => `require(path.resolve(__dirname, "${relative}"));`,
  ({ relative, id }) => `const load${id} = require("module").createRequire(__filename);\nload${id}("./${relative}");`,
  ({ relative, id }) =>
    `const name${id} = "./${relative}";\nconst pick${id} = (name${id}) => require(name${id});\npick${id}(name${id});`,
  ({ relative }) => `import("./${relative}");`,
  ({ relative }) => `new (require("worker_threads").Worker)(path.join(__dirname, "${relative}"));`,
  ({ relative, hidden }) => `require(path.join(__dirname, "${posix.dirname(relative)}", process.env.${hidden.name}));`,
  ({ hidden }) => `require(path.resolve(process.env.${hidden.path}));`,
];

const FROM_PYTHON = [
  ({ runner, file }) => `os.system("${runner} ${file}")`,
  ({ runner, relative }) =>
    `import subprocess\nsubprocess.run(["${runner}", str(Path(__file__).parent / "${relative}")])`,
  ({ runner, folder, name }) => `import subprocess as sp\nsp.call(["${runner}", "${name}"], cwd="${folder}")`,
  ({ runner, relative, id }) =>
    `from subprocess import call\nhere${id} = os.path.dirname(os.path.abspath(__file__))\ncall(f"${runner} {here${id}}/${relative}", shell=True)`,
  ({ runner, file, id }) =>
    `import subprocess\ndef run${id}(*words): subprocess.call(words)\nrun${id}("${runner}", "${file}")`,
  ({ runner, folder, hidden }) => `os.system("${runner} ${folder}/%s" % os.environ["${hidden.name}"])`,
];

const PYTHON_TO_PYTHON = [
  ({ relative, stem }) =>
    `sys.path.insert(0, str(Path(__file__).parent / "${posix.dirname(relative)}"))\nimport ${stem}`,
  ({ file }) => `import runpy\nrunpy.run_path("${file}")`,
  ({ folder, hidden }) =>
    `import importlib\nsys.path.append("${folder}")\nimportlib.import_module(os.environ["${hidden.name}"][:-3])`,
  ({ relative, id }) =>
    `import importlib.util as util\nspec${id} = util.spec_from_file_location("m", Path(__file__).parent / "${relative}")\nspec${id}.loader.exec_module(util.module_from_spec(spec${id}))`,
];

function listTemplates(from, to) {
  if (from === "sh") return [...FROM_SHELL, ...SHELL_TO[to]];
  if (from === "js") return [...FROM_JAVASCRIPT, ...(to === "js" ? JAVASCRIPT_TO_JAVASCRIPT : [])];
  return [...FROM_PYTHON, ...(to === "py" ? PYTHON_TO_PYTHON : [])];
}

/** Wrapper programs that the scanner does not know. The test puts them on PATH, outside the project. */
export const UNKNOWN_PROGRAMS = {
  "unheard-of": '#!/bin/sh\nexec "$@"\n',
  "unheard-of-line": '#!/bin/sh\nexec sh -c "$1"\n',
};

/**
 * Generates a program of `size` files. Returns the hook's `command`, the `files`, a map from each file to its caller,
 * and the `env` that the program needs for its computed names.
 */
export function generateProgram(rng, size) {
  const hook = { language: "sh", path: "hook", text: "" };
  const [nodes, callers, env] = [[hook], new Map(), {}];
  for (let id = 0; id < size; id++) {
    const language = rng.pick(["sh", "sh", "js", "py"]);
    const caller = id === 0 ? hook : rng.pick(nodes.slice(1));
    const [folder, stem] = [rng.pick(FOLDERS) || ".", `step${id}x`];
    const name = `${stem}.${language}`;
    const file = posix.join(folder, name);
    const hidden = { name: `NAME_${id}`, path: `PATH_${id}` };
    Object.assign(env, { [hidden.name]: name, [hidden.path]: file });
    const relative = posix.relative(posix.dirname(caller.path), file);
    const target = {
      runner: RUNNERS[language],
      file,
      folder,
      name,
      stem,
      relative,
      id,
      hidden,
      bare: posix.join(folder, stem),
    };
    const lines = listTemplates(caller.language, language).map((template) => template(target));
    // Avoid a known blind spot: a path that comes entirely from a variable and leads out of the caller's folder.
    caller.text += `${rng.pick(lines.filter((line) => !line.includes(hidden.path) || !relative.startsWith("..")))}\n`;
    nodes.push({ language, path: file, text: PREAMBLES[language](file) });
    callers.set(file, caller.path);
  }
  return {
    command: hook.text,
    files: Object.fromEntries(nodes.slice(1).map(({ path, text }) => [path, text])),
    callers,
    env,
  };
}
