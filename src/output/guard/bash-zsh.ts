// The shell guard for bash and zsh. It keeps to what bash 3.2 has, since that is the version in macOS.

import type { GuardPaths } from "../../model/guard.ts";
import { formatGuardCommand, quoteForAnyShell as quote } from "./command.ts";
import { formatNotStarted, MOVED_MESSAGE, type ShellSyntax } from "./shell-syntax.ts";

/** `collectVariables` must fill the array `kept` with a `NAME=value` word for each variable to pass on. */
function defineGuard(paths: GuardPaths, collectVariables: string): string {
  return `function gledach_snare_guard {
  if [[ ! -x ${quote(paths.node)} || ! -f ${quote(paths.script)} ]]; then
    echo '${MOVED_MESSAGE}' >&2
    return 2
  fi
  ${collectVariables}
  [[ \${HOME-} == ${quote(paths.home)} ]] || set -- "$@" "\${HOME-}"
  ${formatGuardCommand(paths, `\${kept[@]+"\${kept[@]}"}`)} "$@" </dev/null >&2
}`;
}

/** `copyFunction` copies the function `$1` to `gledach_snare_own_$1`. */
function defineWrapper(copyFunction: string): string {
  return `function gledach_snare_keep_own {
  if typeset -f "$1" >/dev/null && [[ $(typeset -f "$1") != *gledach_snare_guard* ]]; then
    ${copyFunction}
  fi
}

function gledach_snare_start {
  if [[ $1 != 0 ]]; then
    echo "${formatNotStarted("$2")}" >&2
    return "$1"
  fi
  shift
  if typeset -f "gledach_snare_own_$1" >/dev/null; then "gledach_snare_own_$@"; else command "$@"; fi
}`;
}

function wrap(findOnPath: string, program: string, guardFlags: string): string {
  return `if ${findOnPath} ${program} >/dev/null; then
  gledach_snare_keep_own ${program}
  function ${program} { gledach_snare_guard ${guardFlags} "$@"; gledach_snare_start $? ${program} "$@"; }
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
  defineWrapper: defineWrapper('eval "gledach_snare_own_$(typeset -f "$1")"'),
  wrap: (program, guardFlags) => wrap("type -P", program, guardFlags),
  // bash has no event for a change of folder, so this runs before each prompt.
  checkOnCd: `function gledach_snare_on_cd {
  local last_status=$?
  if [[ $PWD != "\${gledach_snare_folder-}" ]]; then
    gledach_snare_folder=$PWD
    gledach_snare_guard -- || true
  fi
  return "$last_status"
}

if [[ $- == *i* ]]; then
  [[ \${PROMPT_COMMAND[*]-} == *gledach_snare_on_cd* ]] ||
    PROMPT_COMMAND="gledach_snare_on_cd\${PROMPT_COMMAND:+; $PROMPT_COMMAND}"
  gledach_snare_on_cd
fi`,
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
  defineWrapper: defineWrapper(`functions[gledach_snare_own_$1]=\${functions[$1]}`),
  wrap: (program, guardFlags) => wrap("whence -p", program, guardFlags),
  checkOnCd: `function gledach_snare_on_cd {
  (( ZSH_SUBSHELL )) || gledach_snare_guard -- || true
}

if [[ -o interactive ]]; then
  autoload -Uz add-zsh-hook
  add-zsh-hook chpwd gledach_snare_on_cd
  gledach_snare_on_cd
fi`,
};
