// The shell guard for bash and zsh. It keeps to what bash 3.2 has, since that is the version in macOS.

import type { GuardedTool, GuardPaths } from "../../model/guard.ts";
import { formatGuardCommand, quoteForAnyShell as quote } from "./command.ts";
import { formatNotStarted, formatWrapCalls, MOVED_MESSAGE, type ShellSyntax } from "./shell-syntax.ts";

/**
 * `collectVariables` must fill the array `kept` with a `NAME=value` word for each variable to pass on. An
 * old bash takes an empty array for unset under `set -u`, so the array is expanded only if it has items.
 */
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

/** `defineWrap` defines `gledach_snare_wrap`. `atPrompt` runs `gledach_snare_wrap_all` before each prompt. */
function wrapTools(tools: readonly GuardedTool[], defineWrap: string, atPrompt: string): string {
  return `function gledach_snare_allow {
  local program=$1 code=0
  shift
  gledach_snare_guard "$@" || code=$?
  [[ $code == 0 ]] || echo "${formatNotStarted("$program")}" >&2
  return "$code"
}

${defineWrap}

function gledach_snare_wrap_all {
${formatWrapCalls(tools)}
}

gledach_snare_wrap_all
${atPrompt}`;
}

/**
 * Aliases are turned off while a function is defined again, since its text has had them expanded already. A function
 * that the user exports must still work in a child shell, which has no guard.
 */
const BASH_WRAP = `function gledach_snare_wrap {
  local body="command $1 \\"\\$@\\"" had_aliases=
  if typeset -f "$1" >/dev/null; then
    body=$(typeset -f "$1")
    [[ $body != *gledach_snare_allow* ]] || return 0
    body=\${body#*$'\\n'}
  else
    type -P "$1" >/dev/null || return 0
  fi
  if shopt -q expand_aliases; then had_aliases=1; shopt -u expand_aliases; fi
  eval "function $1 {
    ! typeset -f gledach_snare_allow >/dev/null || gledach_snare_allow $1 \${2-} -- \\"\\$@\\" || return
    $body
  }"
  [[ -z $had_aliases ]] || shopt -s expand_aliases
}`;

const ZSH_WRAP = `function gledach_snare_wrap {
  emulate -L zsh
  setopt no_aliases
  local body="command $1 \\"\\$@\\""
  if (( $+functions[$1] )); then
    autoload +X $1 2>/dev/null || true
    body=$functions[$1]
    [[ $body != *gledach_snare_allow* ]] || return 0
  else
    whence -p $1 >/dev/null || return 0
  fi
  functions[$1]="gledach_snare_allow $1 $2 -- \\"\\$@\\" || return; $body"
}`;

/**
 * Makes bash run a function before each prompt, after the commands that are there already, which may change PATH or
 * read the last exit code. The function is named through a variable, so that a child shell which inherits
 * PROMPT_COMMAND does not try to call it. It passes `$?` on, and `&& :` keeps that from ending a shell with `set -e`.
 */
function addPromptCommand(name: string): string {
  const hook = `${name}_at_prompt`;
  return `function ${hook} { local code=$?; ${name}; return "$code"; }
${hook}=${hook}
if [[ $- == *i* && \${PROMPT_COMMAND[*]-} != *${hook}* ]]; then
  [[ -z \${PROMPT_COMMAND-} ]] || PROMPT_COMMAND+=$'\\n'
  PROMPT_COMMAND+='\${${hook}-} && :'
fi`;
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
  wrapTools: (tools) => wrapTools(tools, BASH_WRAP, addPromptCommand("gledach_snare_wrap_all")),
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
    wrapTools(tools, ZSH_WRAP, "autoload -Uz add-zsh-hook\nadd-zsh-hook precmd gledach_snare_wrap_all"),
  checkOnCd: `function gledach_snare_on_cd {
  (( ZSH_SUBSHELL )) || gledach_snare_guard -- || true
}

if [[ -o interactive ]]; then
  autoload -Uz add-zsh-hook
  add-zsh-hook chpwd gledach_snare_on_cd
  gledach_snare_on_cd
fi`,
};
