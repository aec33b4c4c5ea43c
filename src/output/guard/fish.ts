// The shell guard for fish.

import { formatGuardCommand, quoteForAnyShell as quote } from "./command.ts";
import { formatNotStarted, formatWrapCalls, MOVED_MESSAGE, type ShellSyntax } from "./shell-syntax.ts";

export const FISH: ShellSyntax = {
  startupFile: "~/.config/fish/config.fish",
  setupLine: "gledach-snare init fish | source",
  defineGuard: (paths, keptVariables) => `function gledach_snare_guard
  if not test -x ${quote(paths.node)} -a -f ${quote(paths.script)}
    echo '${MOVED_MESSAGE}' >&2
    return 2
  end
  set -l kept
  for name in ${keptVariables.join(" ")}
    set -qx $name; and set -a kept "$name=$$name"
  end
  test "$HOME" = ${quote(paths.home)}; or set -a argv "$HOME"
  false # If Ctrl-Z suspends the next command, fish goes on with this status.
  ${formatGuardCommand(paths, ["$kept"])} $argv </dev/null >&2
end`,
  wrapTools: (tools) => `function gledach_snare_allow -a program
  gledach_snare_guard $argv[2..-1]
  set -l code $status
  test $code = 0; or echo "${formatNotStarted("$program")}" >&2
  return $code
end

function gledach_snare_wrap -a program flags
  set -l check "gledach_snare_allow $program $flags -- \\$argv; or return"
  if not functions -q $program
    command -q $program; and echo "function $program; $check; command $program \\$argv; end" | source
  else if not functions $program | string match -q '*gledach_snare_allow*'
    for line in (functions $program)
      printf '%s\\n' $line
      string match -q 'function *' -- $line; and echo $check
    end | source
  end
  return 0
end

function gledach_snare_wrap_all --on-event fish_prompt
${formatWrapCalls(tools)}
end

gledach_snare_wrap_all`,
  checkOnCd: `if status is-interactive
  function gledach_snare_on_cd --on-variable PWD
    status is-command-substitution; or gledach_snare_guard --; or true
  end
  gledach_snare_on_cd
end`,
};
