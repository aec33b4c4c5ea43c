// The shell guard for fish.

import type { GuardedTool } from "../../model/guard.ts";
import { formatGuardCommand, quoteForAnyShell as quote } from "./command.ts";
import { formatGuardFlags, formatNotStarted, MOVED_MESSAGE, type ShellSyntax } from "./shell-syntax.ts";

function wrapTool(tool: GuardedTool): string {
  const { program } = tool;
  const hasOwn = `functions -q gledach_snare_own_${program}`;
  return `  if not functions -q ${program}; and begin; command -q ${program}; or ${hasOwn}; end
    function ${program}
      gledach_snare_guard ${formatGuardFlags(tool)} $argv; or gledach_snare_refuse $status ${program} (count $argv); or return
      if ${hasOwn}; gledach_snare_run_own ${program} $argv; else; command ${program} $argv; end
    end
  end`;
}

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
  ${formatGuardCommand(paths, ["$kept"])} $argv </dev/null >&2
end`,
  wrapTools: (tools) => `function gledach_snare_refuse -a code program argument_count
  set -l bypass "command $program"
  functions -q gledach_snare_own_$program; and set bypass gledach_snare_own_$program
  test $argument_count = 0; or set bypass "$bypass (with the same arguments)"
  echo "${formatNotStarted("$program", "$bypass")}" >&2
  return $code
end

function gledach_snare_rename_own -a program
  if functions -q $program; and not functions $program | string match -q '*gledach_snare_refuse*'
    functions -e gledach_snare_own_$program
    functions -c $program gledach_snare_own_$program
    functions -e $program
  end
end

function gledach_snare_run_own -a program
  gledach_snare_own_$program $argv[2..-1]
  set -l code $status
  gledach_snare_rename_own $program
  gledach_snare_wrap
  return $code
end

function gledach_snare_wrap --on-event fish_prompt
${tools.map(wrapTool).join("\n")}
end

${tools.map(({ program }) => `gledach_snare_rename_own ${program}`).join("\n")}
gledach_snare_wrap`,
  checkOnCd: `if status is-interactive
  function gledach_snare_on_cd --on-variable PWD
    status is-command-substitution; or gledach_snare_guard --; or true
  end
  gledach_snare_on_cd
end`,
};
