// Records which changes were printed, once the output has been written.

import { type AlarmUpdate, recordAlarms } from "../../workflows/baseline/alarms.ts";
import type { Context } from "../invocation/command.ts";
import { warn } from "./warnings.ts";

export function isOutputDiscarded({ out }: Context): boolean {
  return out.isDiscarded?.() === true;
}

export function recordPrintedAlarms(context: Context, update: AlarmUpdate): void {
  warn(context, recordAlarms(context.host, { ...update, isOutputDiscarded: isOutputDiscarded(context) }).warning);
}
