// High: a file that runs by itself is written, or a service or a scheduled job is registered.
import { describePath, type RawSignal, type Subject, selectActions } from "./signal.ts";

/** Each pattern matches the end of a path. */
const PLACES: readonly [pattern: string, description: string][] = [
  [
    String.raw`(?:~|[^/]*[}\ue001])/\.(?:bashrc|bash_profile|bash_login|bash_aliases|zshrc|zshenv|zprofile|zlogin|cshrc|xprofile|profile)|fish/(?:config\.fish|conf\.d/.*)|etc/(?:profile(?:\.d/.*)?|bash\.bashrc|zshrc)|(?:Windows)?PowerShell/[\w.]*profile\.ps1`,
    "a shell profile",
  ],
  [
    String.raw`Launch(?:Agents|Daemons)(?:/.*)?|systemd/(?:user|system)(?:/.*)?|\.config/autostart(?:/.*)?|Programs/Startup(?:/.*)?|etc/(?:init\.d/.*|rc\.local)`,
    "a service or login item",
  ],
  [String.raw`etc/cron[.\w]*(?:/.*)?|spool/cron/.*`, "a crontab"],
  [String.raw`authorized_keys2?|\.ssh/rc|etc/sudoers(?:\.d/.*)?`, "access to this machine"],
  [String.raw`\.git/hooks/[^/]+`, "a git hook"],
  [String.raw`(?:site|user)customize\.py|site-packages/[^/]+\.pth`, "run when Python starts"],
];
const PLACE_PATTERNS = PLACES.map(([pattern, text]) => [new RegExp(`(?:^|/)(?:${pattern})$`, "i"), text] as const);

const COMMANDS: readonly [command: RegExp, sentence: string][] = [
  [
    /^git config .{0,100}--(?:global|system) (?:.{0,100} )?(?:core\.hookspath|init\.templatedir) \S/i,
    "sets git hooks for every repository",
  ],
  [/^(?!echo |printf )[\w-]+ mcp add(?:-json)? /, "adds an MCP server to an agent"],
  [/^crontab(?! .*-[lr]\b)(?: |$)/, "installs a crontab"],
  [
    /^(?:systemctl .*\b(?:enable|link) |launchctl (?:load|bootstrap|submit) |new-service |sc create )/,
    "enables a service",
  ],
  [/^(?:schtasks .*\/create|register-scheduledtask)/i, "schedules a task"],
  [/^(?:reg add|(?:new|set)-itemproperty) .*CurrentVersion[\\/]*Run/i, "adds a program that runs at login"],
];

export function findAutostartWrites(subject: Subject): RawSignal[] {
  const signals: RawSignal[] = [];
  for (const { path: fullPath, place } of selectActions(subject, "write")) {
    const [, known] = PLACE_PATTERNS.find(([pattern]) => pattern.test(fullPath)) ?? [];
    const description = known ?? (subject.isSettingsPath(fullPath) ? "agent or editor settings" : undefined);
    const path = description && describePath(fullPath);
    if (path) signals.push({ kind: "writes-autostart", sentence: `writes ${path} (${description})`, path, place });
  }
  for (const { line, place } of selectActions(subject, "command")) {
    const [, sentence] = COMMANDS.find(([command]) => command.test(line)) ?? [];
    if (sentence) signals.push({ kind: "writes-autostart", sentence, detail: sentence, place });
  }
  return signals;
}
