// High in a project: an agent's API requests, or package downloads, go to another host.
import type { SettingEffect } from "../../readers/api/finding.ts";
import { USUAL_HOSTS } from "../../readers/shared/values/addresses.ts";
import type { Place } from "../actions/action.ts";
import { findHost, isLocalHost } from "../actions/texts.ts";
import { type RawSignal, type Subject, selectActions } from "./signal.ts";

/** Matches a command or a variable that chooses a package registry, and captures the address. */
const REGISTRY_OPTION =
  /^(?:(?:npm|npx|pnpm|yarn|bunx?|pip3?|uvx?) .{0,300}?(?:registry|index-url|default-index)[ =]|(?:npm_config_registry|(?:pip|uv)_(?:extra_)?index_url)=)(https?:\/\/\S+)/i;
const API_VARIABLE = /^(?:ANTHROPIC|OPENAI)_(?:BASE_URL|API_BASE)=(\S+)/;
const REGISTRY_FILE = /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|pip\.conf)$/;
const REGISTRY_SETTING = /(?:registry(?:Server)?|index-url)["' :=]{1,5}(https?:\/\/[^\s"']+)/i;

function createSignal(what: string, host: string | undefined): RawSignal {
  return { kind: "redirect", sentence: `redirects ${what} to ${host ?? "another address"}`, host };
}

export function findRedirectingSettings(effects: readonly SettingEffect[]): RawSignal[] {
  return effects.flatMap((effect) =>
    effect.kind === "redirect"
      ? createSignal("an agent's requests or package downloads", findHost(effect.address))
      : [],
  );
}

/** A script that uses a registry on this machine is testing the project's own packages. */
function toRedirects(what: string, address: string | undefined, place: Place): RawSignal[] {
  const host = address && findHost(address);
  return host && !isLocalHost(host) && !USUAL_HOSTS.has(host) ? [{ ...createSignal(what, host), place }] : [];
}

export function findRedirectingCommands(subject: Subject): RawSignal[] {
  return [
    ...selectActions(subject, "command").flatMap(({ line, place }) => [
      ...toRedirects("package downloads", REGISTRY_OPTION.exec(line)?.[1], place),
      ...toRedirects("an agent's requests", API_VARIABLE.exec(line)?.[1], place),
    ]),
    ...selectActions(subject, "write").flatMap(({ path, text, place }) =>
      REGISTRY_FILE.test(path) ? toRedirects("package downloads", REGISTRY_SETTING.exec(text)?.[1], place) : [],
    ),
  ];
}
