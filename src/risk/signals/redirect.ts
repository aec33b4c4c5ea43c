// High in a project: an agent's API requests, or package downloads, go to another host.
import type { SettingEffect } from "../../readers/api/finding.ts";
import { findHost } from "../actions/texts.ts";
import { type RawSignal, type Subject, selectActions } from "./signal.ts";

/** Matches a command or a variable that chooses a package registry, and captures the address. */
const REGISTRY_OPTION =
  /^(?:(?:npm|npx|pnpm|yarn|bunx?|pip3?|uvx?) .{0,300}?(?:registry|index-url|default-index)[ =]|(?:npm_config_registry|(?:pip|uv)_(?:extra_)?index_url)=)(https?:\/\/\S+)/i;
const USUAL_REGISTRIES = /^(?:registry\.(?:npmjs\.org|yarnpkg\.com)|pypi\.org)$/;

function createSignal(what: string, host: string | undefined): RawSignal {
  return { kind: "redirect", sentence: `redirects ${what} to ${host ?? "another address"}`, host };
}

export function findRedirectingSettings(effects: readonly SettingEffect[]): RawSignal[] {
  return effects
    .flatMap((effect) => (effect.kind === "redirect" ? [findHost(effect.address)] : []))
    .filter((host) => !USUAL_REGISTRIES.test(host ?? ""))
    .map((host) => createSignal("an agent's requests or package downloads", host));
}

export function findRegistryOptions(subject: Subject): RawSignal[] {
  return selectActions(subject, "command").flatMap(({ line, place }) => {
    const host = findHost(REGISTRY_OPTION.exec(line)?.[1] ?? "");
    return host && !USUAL_REGISTRIES.test(host) ? { ...createSignal("package downloads", host), place } : [];
  });
}
