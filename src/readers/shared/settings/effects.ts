// Records what a switch does to the user's safety, so that a change to it can be ranked.
import { toStringList, type Value } from "../../../parsers/common/value.ts";
import type { Finding, SettingEffect } from "../../api/finding.ts";
import { mapFindings } from "../../api/map-findings.ts";
import type { Results } from "../../api/results.ts";
import { toRedirects } from "../values/addresses.ts";
import { substituteText } from "../values/substitutions.ts";

export type EffectKind = SettingEffect["kind"];

/** Gives the effect to each switch whose value passes `applies`. A redirect takes its address from that value. */
export function withEffect(
  kind: EffectKind,
  switches: Results,
  applies: (value: Value, finding: Finding) => boolean = () => true,
): Results {
  return mapFindings(switches, (finding) => {
    const value = finding.fields.get("value") ?? null;
    if (!applies(value, finding)) return finding;
    if (kind !== "redirect") return { ...finding, effects: [{ kind }] };
    const addresses = toStringList(value).map((text) => substituteText(finding.file.context, text));
    return { ...finding, effects: toRedirects(addresses) };
  });
}
