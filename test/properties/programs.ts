// Generates small, harmless programs of shell, JavaScript and Python files that run each other in many ways.
// When a file runs, it appends its own path to the file named by the variable MARKS.
import { posix } from "node:path";

const FOLDERS = ["", "tools", "tools/steps", ".claude/hooks", "lib"];
const ENDINGS = { sh: "sh", js: "js", py: "py" };
const RUNNERS = { sh: "bash", js: "node", py: "python3" };

/** The start of a file in each language, which records that the file ran. */
const HEADS = {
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
  ({ r, p }) => `${r} ${p}`,
  ({ p }) => `./${p}`,
  ({ r, rel }) => `${r} "$(dirname "\${BASH_SOURCE[0]:-.}")/${rel}"`,
  ({ r, p }) => `timeout --signal KILL 20 ${r} ${p}`,
  ({ p }) => `unheard-of ./${p}`,
  ({ r, p }) => `unheard-of-line '${r} ${p}'`,
  ({ r, d, n }) => `(cd ${d} && ${r} ${n})`,
  ({ r, d, n, id }) => `D${id}=${d}; ${r} "$D${id}/${n}"`,
  ({ r, p, id }) => `f${id}() { ${r} "$X${id}"; }\nX${id}=${p}\necho "$X${id}"\nf${id}`,
  ({ r, d, n, id }) => `g${id}() {\n  local dir=$1\n  ${r} "$dir/$2"\n}\ng${id} ${d} ${n}`,
  ({ p, id }) => `h${id}() { "$@"; }; h${id} ./${p}`,
  ({ r, p, id }) => `L${id}=(${p}); for f in "\${L${id}[@]}"; do ${r} "$f"; done`,
  ({ r, p, id }) => `A${id}=(x ${p}); ${r} "\${A${id}[1]}"`,
  ({ r, d, n, id }) => `V${id}=none; for i in 1 2; do [ -f "$V${id}/${n}" ] && ${r} "$V${id}/${n}"; V${id}=${d}; done`,
  ({ r, p }) => `echo ${p} | xargs ${r}`,
  ({ r, p }) => `echo ${p} | xargs -I % ${r} %`,
  ({ r, d, n }) => `find ${d} -maxdepth 1 -name ${n} -exec ${r} {} \\;`,
  ({ r, d, n }) => `ls ${d} | grep -x ${n} | while read -r f; do ${r} "${d}/$f" </dev/null; done`,
  ({ r, d, n }) => `while read -r f; do ${r} "$f" </dev/null; done < <(find ${d} -maxdepth 1 -name ${n})`,
  ({ r, d, stem }) => `${r} "$(ls ${d}/${stem}.* | head -n 1)"`,
  ({ r, d, stem }) => `for f in ${d}/${stem}.??; do ${r} "$f"; done`,
  ({ r, p }) => `(set -- ${p}; ${r} "$1")`,
  ({ r, p }) => `eval "${r} ${p}"`,
  ({ r, p }) => `bash -c '${r} "$1"' _ ${p}`,
  ({ r, p }) => `env -u NONE TARGET=${p} bash -c '${r} "$TARGET"'`,
  ({ r, p }) => `case x in x) ${r} ${p};; esac`,
  ({ r, p }) => `t=$(mktemp); echo "${r} ${p}" > "$t"; bash "$t"; rm "$t"`,
  ({ d, n }) => `PATH="$PWD/${d}:$PATH" ${n}`,
  ({ r, d, hidden }) => `${r} "${d}/$${hidden.name}"`,
  ({ r, hidden }) => `${r} "$${hidden.path}"`,
];

/** More ways for a shell script, by the target's language. */
const SHELL_TO = {
  sh: [({ p }) => `. ./${p}`, ({ p }) => `sed 1d ${p} | bash`, ({ p }) => `eval "$(cat ${p})"`],
  js: [({ bare }) => `node -r ./${bare} -e 0`, ({ bare }) => `node -e 'require("./${bare}")'`],
  py: [
    ({ d, stem }) => `(cd ${d} && python3 -Bm${stem})`,
    ({ d, stem }) => `PYTHONPATH=${d} python3 -uc 'import ${stem}'`,
    ({ p }) => `python3 -m runpy >/dev/null 2>&1; python3 -m cProfile -o /dev/null ${p}`,
  ],
};

const CHILD = 'require("child_process")';
const FROM_JAVASCRIPT = [
  ({ r, p }) => `${CHILD}.execSync("${r} ${p}");`,
  ({ r, rel }) => `${CHILD}.spawnSync("${r}", [path.join(__dirname, "${rel}")]);`,
  ({ r, rel }) => `${CHILD}.execSync(\`${r} "\${__dirname}/${rel}"\`);`,
  ({ r, d, n }) => `${CHILD}.execFileSync("${r}", ["${n}"], { cwd: "${d}" });`,
  ({ p, id }) => `const { execFileSync: go${id} } = ${CHILD};\nfor (const file of ["./${p}"]) go${id}(file);`,
  ({ r, d, n, id }) =>
    `const run${id} = (...words) => ${CHILD}.spawnSync(words[0], words.slice(1));\nrun${id}("${r}", path.join("${d}", "${n}"));`,
  ({ r, d, hidden }) => `${CHILD}.spawnSync("${r}", [path.join("${d}", process.env.${hidden.name})]);`,
  ({ hidden }) => `${CHILD}.spawnSync("./" + process.env.${hidden.path});`,
];

const JAVASCRIPT_TO_ITSELF = [
  ({ rel }) => `require("./${rel.replace(/\.js$/, "")}");`,
  ({ rel }) => `require(path.resolve(__dirname, "${rel}"));`,
  ({ rel, id }) => `const load${id} = require("module").createRequire(__filename);\nload${id}("./${rel}");`,
  ({ rel, id }) =>
    `const name${id} = "./${rel}";\nconst pick${id} = (name${id}) => require(name${id});\npick${id}(name${id});`,
  ({ rel }) => `import("./${rel}");`,
  ({ rel }) => `new (require("worker_threads").Worker)(path.join(__dirname, "${rel}"));`,
  ({ rel, hidden }) => `require(path.join(__dirname, "${posix.dirname(rel)}", process.env.${hidden.name}));`,
  ({ hidden }) => `require(path.resolve(process.env.${hidden.path}));`,
];

const FROM_PYTHON = [
  ({ r, p }) => `os.system("${r} ${p}")`,
  ({ r, rel }) => `import subprocess\nsubprocess.run(["${r}", str(Path(__file__).parent / "${rel}")])`,
  ({ r, d, n }) => `import subprocess as sp\nsp.call(["${r}", "${n}"], cwd="${d}")`,
  ({ r, rel, id }) =>
    `from subprocess import call\nhere${id} = os.path.dirname(os.path.abspath(__file__))\ncall(f"${r} {here${id}}/${rel}", shell=True)`,
  ({ r, p, id }) => `import subprocess\ndef run${id}(*words): subprocess.call(words)\nrun${id}("${r}", "${p}")`,
  ({ r, d, hidden }) => `os.system("${r} ${d}/%s" % os.environ["${hidden.name}"])`,
];

const PYTHON_TO_ITSELF = [
  ({ rel, stem }) => `sys.path.insert(0, str(Path(__file__).parent / "${posix.dirname(rel)}"))\nimport ${stem}`,
  ({ p }) => `import runpy\nrunpy.run_path("${p}")`,
  ({ d, hidden }) =>
    `import importlib\nsys.path.append("${d}")\nimportlib.import_module(os.environ["${hidden.name}"][:-3])`,
  ({ rel, id }) =>
    `import importlib.util as util\nspec${id} = util.spec_from_file_location("m", Path(__file__).parent / "${rel}")\nspec${id}.loader.exec_module(util.module_from_spec(spec${id}))`,
];

function waysFor(from, to) {
  if (from === "sh") return [...FROM_SHELL, ...SHELL_TO[to]];
  if (from === "js") return [...FROM_JAVASCRIPT, ...(to === "js" ? JAVASCRIPT_TO_ITSELF : [])];
  return [...FROM_PYTHON, ...(to === "py" ? PYTHON_TO_ITSELF : [])];
}

/** Wrapper programs that the scanner does not know. The test puts them on PATH, outside the project. */
export const UNHEARD_OF = { "unheard-of": '#!/bin/sh\nexec "$@"\n', "unheard-of-line": '#!/bin/sh\nexec sh -c "$1"\n' };

/**
 * Generates a program of `size` files. Returns the hook's `command`, the `files`, a map from each file to its caller,
 * and the `env` that the program needs for its computed names.
 */
export function programOf(rng, size) {
  const hook = { language: "sh", path: "hook", text: "" };
  const [nodes, callers, env] = [[hook], new Map(), {}];
  for (let id = 0; id < size; id++) {
    const language = rng.pick(["sh", "sh", "js", "py"]);
    const caller = id === 0 ? hook : rng.pick(nodes.slice(1));
    const [d, stem] = [rng.pick(FOLDERS) || ".", `step${id}x`];
    const n = `${stem}.${ENDINGS[language]}`;
    const p = posix.join(d, n);
    const hidden = { name: `NAME_${id}`, path: `PATH_${id}` };
    Object.assign(env, { [hidden.name]: n, [hidden.path]: p });
    const rel = posix.relative(posix.dirname(caller.path), p);
    const target = { r: RUNNERS[language], p, d, n, stem, rel, id, hidden, bare: posix.join(d, stem) };
    const lines = waysFor(caller.language, language).map((way) => way(target));
    // Avoid a known blind spot: a path that comes entirely from a variable and leads out of the caller's folder.
    caller.text += `${rng.pick(lines.filter((line) => !line.includes(hidden.path) || !rel.startsWith("..")))}\n`;
    nodes.push({ language, path: p, text: HEADS[language](p) });
    callers.set(p, caller.path);
  }
  return {
    command: hook.text,
    files: Object.fromEntries(nodes.slice(1).map(({ path, text }) => [path, text])),
    callers,
    env,
  };
}
