// The shell guard for bash and zsh. It keeps to what bash 3.2 has, since that is the version in macOS.

import type { GuardedTool, GuardPaths } from "../../model/guard.ts";
import { formatGuardCommand, quoteForAnyShell as quote } from "./command.ts";
import { formatGuardFlags, formatNotStarted, MOVED_MESSAGE, type ShellSyntax } from "./shell-syntax.ts";

/** `collectVariables` must fill the array `kept` with a `NAME=value` word for each variable to pass on. */
function defineGuard(paths: GuardPaths, collectVariables: string): string {
  return `function gledach_snare_guard {
  if [[ ! -x ${quote(paths.node)} || ! -f ${quote(paths.script)} ]]; then
    echo '${MOVED_MESSAGE}' >&2
    return 2
  fi
  ${collectVariables}
  [[ \${HOME-} == ${quote(paths.home)} ]] || set -- "$@" "\${HOME-}"
  ${formatGuardCommand(paths, [`\${kept[@]+"\${kept[@]}"}`])} "$@" </dev/null >&2
}`;
}

interface WrapperSyntax {
  /** A command that succeeds if the program that follows it is on PATH. */
  findOnPath: string;
  /** Copies the function `$1` to `gledach_snare_own_$1`. */
  copyFunction: string;
  /** Makes an interactive shell run `gledach_snare_wrap` before each prompt. */
  wrapAtPrompt: string;
}

function wrapTool(tool: GuardedTool, findOnPath: string): string {
  const { program } = tool;
  const hasOwn = `typeset -f gledach_snare_own_${program} >/dev/null`;
  return `  if ! typeset -f ${program} >/dev/null && { ${findOnPath} ${program} >/dev/null || ${hasOwn}; }; then
    function ${program} {
      gledach_snare_guard ${formatGuardFlags(tool)} "$@" || gledach_snare_refuse $? ${program} $# || return
      if ${hasOwn}; then gledach_snare_run_own ${program} "$@"; else command ${program} "$@"; fi
    }
  fi`;
}

function wrapTools(tools: readonly GuardedTool[], { findOnPath, copyFunction, wrapAtPrompt }: WrapperSyntax): string {
  return `function gledach_snare_refuse {
  local bypass="command $2"
  if typeset -f "gledach_snare_own_$2" >/dev/null; then bypass=gledach_snare_own_$2; fi
  [[ $3 == 0 ]] || bypass="$bypass (with the same arguments)"
  echo "${formatNotStarted("$2", "$bypass")}" >&2
  return "$1"
}

function gledach_snare_rename_own {
  if typeset -f "$1" >/dev/null && [[ $(typeset -f "$1") != *gledach_snare_refuse* ]]; then
    ${copyFunction}
    unset -f "$1"
  fi
}

function gledach_snare_run_own {
  local gledach_snare_name=$1 gledach_snare_status=0
  shift
  "gledach_snare_own_$gledach_snare_name" "$@" || gledach_snare_status=$?
  gledach_snare_rename_own "$gledach_snare_name"
  gledach_snare_wrap
  return "$gledach_snare_status"
}

function gledach_snare_wrap {
${tools.map((tool) => wrapTool(tool, findOnPath)).join("\n")}
}

${tools.map(({ program }) => `gledach_snare_rename_own ${program}`).join("\n")}
gledach_snare_wrap
${wrapAtPrompt}`;
}

/**
 * Makes bash run a function before each prompt, and keep `$?` for the commands that follow. The function is named
 * through a variable, so that a child shell which inherits PROMPT_COMMAND does not try to call it.
 */
function addPromptCommand(name: string): string {
  const hook = `${name}_at_prompt`;
  return `function ${hook} { local gledach_snare_status=$?; ${name}; return "$gledach_snare_status"; }
${hook}=${hook}
[[ $- != *i* || \${PROMPT_COMMAND[*]-} == *${hook}* ]] ||
  PROMPT_COMMAND='\${${hook}-}'"\${PROMPT_COMMAND:+; $PROMPT_COMMAND}"`;
}

export const BASH: ShellSyntax = {
  startupFile: "~/.bashrc",
  setupLine: 'eval "$(gledach-snare init bash)"',
  defineGuard: (paths, keptVariables) =>
    defineGuard(
      paths,
      `local name kept=() IFS=$' \\t\\n'
  for name in $(compgen -e); do
    case $name in ${keptVariables.join("|")}) kept+=("$name=\${!name}") ;; esac
  done`,
    ),
  wrapTools: (tools) =>
    wrapTools(tools, {
      findOnPath: "type -P",
      copyFunction: 'eval "gledach_snare_own_$(typeset -f "$1")"',
      wrapAtPrompt: addPromptCommand("gledach_snare_wrap"),
    }),
  // bash has no event for a change of folder, so this runs before each prompt.
  checkOnCd: `function gledach_snare_on_cd {
  if [[ $PWD != "\${gledach_snare_folder-}" ]]; then
    gledach_snare_folder=$PWD
    gledach_snare_guard -- || true
  fi
}

${addPromptCommand("gledach_snare_on_cd")}
[[ $- != *i* ]] || gledach_snare_on_cd`,
};

export const ZSH: ShellSyntax = {
  startupFile: "~/.zshrc",
  setupLine: 'eval "$(gledach-snare init zsh)"',
  defineGuard: (paths, keptVariables) =>
    defineGuard(
      paths,
      `emulate -L zsh
  local name kept=()
  for name in ${keptVariables.join(" ")}; do
    if [[ \${(tP)name} == *export* ]]; then kept+=("$name=\${(P)name}"); fi
  done`,
    ),
  wrapTools: (tools) =>
    wrapTools(tools, {
      findOnPath: "whence -p",
      copyFunction: `autoload +X "$1" 2>/dev/null || true\n    functions[gledach_snare_own_$1]=\${functions[$1]}`,
      wrapAtPrompt: "autoload -Uz add-zsh-hook\nadd-zsh-hook precmd gledach_snare_wrap",
    }),
  checkOnCd: `function gledach_snare_on_cd {
  (( ZSH_SUBSHELL )) || gledach_snare_guard -- || true
}

if [[ -o interactive ]]; then
  autoload -Uz add-zsh-hook
  add-zsh-hook chpwd gledach_snare_on_cd
  gledach_snare_on_cd
fi`,
};
