// High: another machine gets to type commands, through a raw network connection.
import { findOffset } from "../actions/find-actions.ts";
import { findHost } from "../actions/texts.ts";
import { type RawSignal, type Subject, selectActions, selectOrigins } from "./signal.ts";

/** There are many ways to join a shell to a socket, so it is enough that the two are opened this close together. */
const MAX_DISTANCE = 1500;

export function findRemoteShells(subject: Subject): RawSignal[] {
  const shells = selectActions(subject, "open-shell")
    .slice(0, 20)
    .map(({ place }) => findOffset(place));
  const runsFromSocket = selectActions(subject, "run").some((run) => selectOrigins(run, "socket").length > 0);
  if (shells.length === 0 && !runsFromSocket) return [];
  const connections = selectActions(subject, "connect").filter(
    ({ place }) => runsFromSocket || shells.some((offset) => Math.abs(offset - findOffset(place)) < MAX_DISTANCE),
  );
  const named = connections.filter(({ address }) => findHost(address));
  return (named.length > 0 ? named : connections).map(({ address, place }) => {
    const host = findHost(address);
    return { kind: "remote-shell", sentence: `opens a remote shell${host ? ` for ${host}` : ""}`, host, place };
  });
}
