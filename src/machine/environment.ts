/** Variables that move a tool's folder. The folder that one names is read as a scope of its own. */
const MOVING = {
  CLAUDE_CONFIG_DIR: "Moves Claude Code's user folder.",
  CODEX_HOME: "Moves Codex's user folder.",
  CURSOR_CONFIG_DIR: "Moves the Cursor CLI's configuration.",
  XDG_CONFIG_HOME: "Moves `~/.config` for the editors, the Cursor CLI, Claude Desktop and Devin.",
  APPDATA: "Moves `~/AppData/Roaming` on Windows.",
  ProgramData: "Moves `C:/ProgramData` on Windows.",
  VSCODE_PORTABLE: "Moves a portable editor's user folder.",
  VSCODE_APPDATA: "Moves the editors' user folders.",
  GEMINI_CLI_HOME: "Replaces the home folder for Gemini CLI.",
  GEMINI_CLI_SYSTEM_SETTINGS_PATH: "Names Gemini CLI's system settings file.",
  GEMINI_CLI_SYSTEM_DEFAULTS_PATH: "Names Gemini CLI's system defaults file.",
  QWEN_HOME: "Moves Qwen Code's user folder.",
  QWEN_CODE_SYSTEM_SETTINGS_PATH: "Names Qwen Code's system settings file.",
  QWEN_CODE_SYSTEM_DEFAULTS_PATH: "Names Qwen Code's system defaults file.",
  COPILOT_HOME: "Moves the Copilot CLI's user folder.",
  LOCALAPPDATA: "Where an installed package keeps its data on Windows. Also moves Claude Desktop's packaged settings.",
} as const;

/** Every environment variable that is read, and why. `LocalMachine.env` accepts no other name. */
export const VARIABLES = {
  HOME: "The home folder on Linux and macOS.",
  USERPROFILE: "The home folder on Windows.",
  GLEDACH_SNARE_DATA: "The data directory, as an absolute path. `--data-dir` overrides it.",
  XDG_STATE_HOME: "Where an installed package keeps its data on Linux.",
  NO_COLOR: "Turns colour off.",
  TERM: "`dumb` turns colour and progress off.",
  ...MOVING,
} as const;

export type Variable = keyof typeof VARIABLES;

export function isVariable(name: string): name is Variable {
  return Object.hasOwn(VARIABLES, name);
}

export const MOVING_VARIABLES: readonly Variable[] = Object.keys(MOVING).filter(isVariable);
