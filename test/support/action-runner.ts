// Stands in for GitHub in the Action's tests. It merges a pull request, checks a commit out as actions/checkout does,
// starts the entry file that action.yml names, and reads the output as the runner would.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseYaml } from "../../src/parsers/yaml/parser.ts";
import { repository } from "./repository.ts";
import { TYPESCRIPT_NODE } from "./required-programs.ts";
import { ROOT, temporaryFolder } from "./scratch.ts";

export const METADATA = parseYaml(readFileSync(join(ROOT, "action.yml"), "utf8")).value;
export const NO_COMMIT = "0".repeat(40);

/** Stripping the source's types takes most of a run, so the runs share Node's cache of compiled code. */
const COMPILE_CACHE = temporaryFolder();

function parseCommand(line) {
  const [, name, list = "", data] = /^\s*::([\w-]+)(?: (.*?))?::(.*)$/s.exec(line) ?? [];
  if (name === undefined) return /##\[.*\]/.test(line) ? { name: "legacy", message: line } : undefined;
  const properties = list.split(",").flatMap((pair) => (pair ? [/^(.*?)=(.*)$/s.exec(pair).slice(1)] : []));
  return {
    name,
    ...Object.fromEntries(properties.map(([key, value]) => [key, value.replace(/%(?:0D|0A|3A|2C|25)/g, unescapeByte)])),
    message: data.replace(/%(?:0D|0A|25)/g, unescapeByte),
  };
}

const unescapeByte = (escaped) => decodeURIComponent(escaped);

/** Splits output into the commands that the runner would obey, and the text that it would only log. */
function readStepOutput(text) {
  const [commands, lines] = [[], []];
  let resumeToken: string | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const command = parseCommand(line);
    if (resumeToken && command?.name === resumeToken) resumeToken = undefined;
    else if (resumeToken || !command) lines.push(line);
    else if (command.name === "stop-commands") resumeToken = command.message;
    else commands.push(command);
  }
  assert.equal(resumeToken, undefined, "commands were left stopped");
  return { commands, log: lines.join("\n") };
}

/**
 * Creates a `repository()` that stands for the one on GitHub, with `~/workspace` as the runner's workspace. An event is
 * `{ name, sha, ref, payload }`. The methods that are named after one create it.
 */
export function hostedRepository(files) {
  const box = repository(files);
  box.git("config", "uploadpack.allowFilter", "true");
  box.git("config", "uploadpack.allowAnySHA1InWant", "true");
  box.write({ "~/workspace/.keep": "" });
  const workspace = box.path("~/workspace");
  const id = (revision) => box.git("rev-parse", revision);
  const inWorkspace = (...args) =>
    execFileSync("git", args, { cwd: workspace, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();

  /** Commits to a branch, which starts from `main` if it is new. */
  function commitTo(branch, edit, subject = undefined) {
    box.git("checkout", ...(box.git("branch", "--list", branch) ? [branch] : ["-b", branch, "main"]));
    return box.commit(edit, subject);
  }

  /** Merges the branch `pr` into `main`. `more` adds fields to the payload. */
  function pullRequest({ labels = [], ...more } = {}) {
    box.git("checkout", "--detach", "main");
    box.git("merge", "--no-ff", "--no-edit", "pr");
    box.git("update-ref", "refs/pull/1/merge", "HEAD");
    const pull_request = { head: { sha: id("pr") }, labels: labels.map((name) => ({ name })) };
    const payload = { action: "synchronize", pull_request, sender: { login: "reviewer" }, ...more };
    return { name: "pull_request", sha: id("HEAD"), ref: "refs/pull/1/merge", payload };
  }

  function mergeGroup(branch) {
    const payload = { merge_group: { base_sha: id("main"), head_sha: id(branch) } };
    return { name: "merge_group", sha: id(branch), ref: `refs/heads/${branch}`, payload };
  }

  function push(ref, before, after = id(ref)) {
    const payload = { ref, before, after, repository: { default_branch: "main" } };
    return { name: "push", sha: id(after === NO_COMMIT ? "main" : `${after}^{commit}`), ref, payload };
  }

  /** Fetches and checks out as actions/checkout does. A depth of 0 fetches every branch and tag too. */
  function checkOut({ sha, ref }, { depth = 0, filter, sparse } = {}) {
    box.write({ "~/workspace": null });
    box.git("init", workspace);
    inWorkspace("remote", "add", "origin", `file://${box.project}`);
    const everything = ["+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"];
    const own = `+${sha}:${ref.replace("/heads/", "/remotes/origin/").replace("/pull/", "/remotes/pull/")}`;
    inWorkspace(
      ...["fetch", "--no-tags", ...(filter || sparse ? [`--filter=${filter ?? "blob:none"}`] : []), "origin"],
      ...(depth > 0 ? [`--depth=${depth}`, own] : [...everything, ...(ref.startsWith("refs/pull/") ? [own] : [])]),
    );
    if (sparse) inWorkspace("sparse-checkout", "set", sparse);
    inWorkspace("checkout", "--force", "--detach", sha);
  }

  /** Runs the Action on the present checkout. `root` is the folder of the Action's own files. */
  function runAction({ name, sha, payload }, inputs = {}, { root = ROOT } = {}) {
    box.write({ "~/temp/event.json": payload, "~/temp/summary": "", "~/temp/output": "" });
    const declared = METADATA.table("inputs");
    for (const input of Object.keys(inputs)) assert.ok(declared.has(input), `action.yml lacks the input ${input}`);
    const variables = [...declared].map(([input, about]) => [
      `INPUT_${input.toUpperCase()}`,
      inputs[input] ?? about.string("default") ?? "",
    ]);
    const { status, stdout, stderr } = spawnSync(TYPESCRIPT_NODE, [join(root, METADATA.table("runs").string("main"))], {
      cwd: workspace,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      env: {
        ...box.env,
        ...Object.fromEntries(variables),
        NODE_COMPILE_CACHE: COMPILE_CACHE,
        GITHUB_EVENT_NAME: name,
        GITHUB_SHA: sha,
        GITHUB_EVENT_PATH: box.path("~/temp/event.json"),
        GITHUB_STEP_SUMMARY: box.path("~/temp/summary"),
        GITHUB_OUTPUT: box.path("~/temp/output"),
      },
    });
    // Node 22 warns that stripping types is experimental.
    assert.equal(stderr.replace(/^\(.*(?:ExperimentalWarning|trace-warnings).*\n/gm, ""), "");
    const read = (file) => readFileSync(box.path(`~/temp/${file}`), "utf8");
    const outputs = Object.fromEntries([...read("output").matchAll(/(.*?)=(.*)\n/g)].map((match) => match.slice(1)));
    for (const output of Object.keys(outputs)) assert.ok(METADATA.table("outputs").has(output), output);
    return { code: status, ...readStepOutput(stdout), summary: read("summary"), outputs };
  }

  /** Runs both steps of the job. */
  function runJob(event, inputs = {}, checkoutOptions = {}) {
    checkOut(event, checkoutOptions);
    return runAction(event, inputs);
  }

  return { ...box, id, inWorkspace, commitTo, pullRequest, mergeGroup, push, checkOut, runAction, runJob };
}

/** Asserts that a run ended with one error annotation, the same error in the summary, and no outputs. */
export function assertError({ code, commands, log, summary, outputs }, pattern) {
  assert.deepEqual(
    [code, commands.map(({ name }) => name), log, outputs],
    [2, ["error"], "", {}],
    commands[0]?.message,
  );
  assert.match(commands[0].message, pattern);
  assert.match(summary, pattern);
}

/** Lists the annotations that are on a line, as `level file:line`. */
export function listPlaces({ commands }) {
  return commands.filter(({ file }) => file).map(({ name, file, line }) => `${name} ${file}:${line}`);
}
