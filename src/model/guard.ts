// The types behind guards. A guard is the shell code or the agent hooks that `init` prints, which run the `guard`
// command before a tool starts or takes a prompt.

/** The paths that a guard holds, so that it depends on no variable of the environment that it runs in. */
export interface GuardPaths {
  node: string;
  /** The launcher, bin/snare.cjs. */
  script: string;
  dataDirectory: string;
  home: string;
  /** The value for PATH, which is needed only to find git. */
  searchPath: string;
}

/** How an agent's own hooks can guard its sessions. */
export interface GuardEvents {
  /** The event at the start of a session, at which a hook can show the user a message. */
  startEvent: string;
  /** The events that a hook can block without the model being told why. */
  blockingEvents: readonly string[];
  /** Ten minutes, in the agent's own unit. An agent goes on if a hook times out, so this is far above any scan. */
  timeout: number;
  /** The variable with the project's folder, for an agent that may run hooks in another folder. */
  projectVariable?: string;
}

/** An agent or editor that a guard can protect. */
export interface GuardedTool {
  /** The command that starts the tool. */
  program: string;
  /** The tool's settings are read only by a deep scan. */
  needsDeep: boolean;
  hooks?: GuardHooks;
}

export interface GuardHooks extends GuardEvents {
  /** The user's settings files that can hold the hooks, the one in use first. */
  files: string[];
  /** A `NAME=folder` word for each variable that moves the agent's settings now, so that its hooks check them. */
  movedFolders: string[];
}
