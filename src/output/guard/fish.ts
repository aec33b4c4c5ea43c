// The shell guard for fish.

import { formatGuardCommand, quoteForAnyShell as quote } from "./command.ts";
import { formatNotStarted, MOVED_MESSAGE, type ShellSyntax } from "./shell-syntax.ts";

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
  ${formatGuardCommand(paths, "$kept")} $argv </dev/null >&2
end`,
  defineWrapper: `function gledach_snare_keep_own
  if functions -q $argv[1]; and not functions $argv[1] | string match -q '*gledach_snare_guard*'
    functions -e gledach_snare_own_$argv[1]
    functions -c $argv[1] gledach_snare_own_$argv[1]
  end
end

function gledach_snare_start
  if test $argv[1] != 0
    echo "${formatNotStarted("$argv[2]")}" >&2
    return $argv[1]
  else if functions -q gledach_snare_own_$argv[2]
    gledach_snare_own_$argv[2] $argv[3..-1]
  else
    command $argv[2..-1]
  end
end`,
  wrap: (program, guardFlags) => `if command -q ${program}
  gledach_snare_keep_own ${program}
  function ${program}; gledach_snare_guard ${guardFlags} $argv; gledach_snare_start $status ${program} $argv; end
end`,
  checkOnCd: `if status is-interactive
  function gledach_snare_on_cd --on-variable PWD
    status is-command-substitution; or gledach_snare_guard --; or true
  end
  gledach_snare_on_cd
end`,
};
