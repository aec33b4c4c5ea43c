// High: all the environment variables are sent to a host. One named variable, such as an API key, is no signal.
import { describeHost, findRequestHost, type RawSignal, type Subject, selectActions, selectOrigins } from "./signal.ts";

export function findEnvironmentUploads(subject: Subject): RawSignal[] {
  return selectActions(subject, "request")
    .filter((request) => selectOrigins(request, "environment").length > 0)
    .map((request) => {
      const host = findRequestHost(subject, request);
      const sentence = `sends the whole environment to ${describeHost(host)}`;
      return { kind: "sends-environment", sentence, host, place: request.place };
    });
}
