import path from 'node:path';
import type { Settings, TrustRequest } from '../domain/settings';
import { readToml } from './files';
import { type Entry, type Layer, readLayer, valueAt } from './layer';
import { readMcpFiles } from './mcp-json';
import { settingsSchema } from './schema';
import { isHarmless, type SourcedEntry, trustRequest } from './trust';

interface SettingsSources {
  home: string;
  projectFolder?: string;
  /** VS Code's user settings or the CLI's flags, nested as in config.toml. Trusted. */
  user?: unknown;
  /** `freecode.*` from .vscode/settings.json, nested likewise. Not trusted. */
  workspace?: unknown;
  isTrusted(digest: string): Promise<boolean>;
}

interface LoadedSettings {
  settings: Settings;
  /** Present while some of the project's settings are left out for want of consent. */
  trust?: TrustRequest;
  warnings: string[];
}

type OwnedLayer = Layer & { fromProject: boolean };

export async function loadSettings(sources: SettingsSources): Promise<LoadedSettings> {
  const layers = await readLayers(sources);
  const warnings = layers.flatMap((layer) => layer.warnings);
  const cautious = merge(layers, { trusted: false });
  const request =
    cautious.withheld.length > 0 ? trustRequest(cautious.withheld, sources.projectFolder) : undefined;
  const trusted = request !== undefined && (await sources.isTrusted(request.digest));
  const { settings } = trusted ? merge(layers, { trusted }) : cautious;
  settings.tracing.file &&= path.resolve(sources.projectFolder ?? sources.home, settings.tracing.file);
  return { settings, trust: trusted ? undefined : request, warnings };
}

/** In rising order of precedence. */
async function readLayers({ home, projectFolder, user, workspace }: SettingsSources): Promise<OwnedLayer[]> {
  const fromToml = async (file: string) => readLayer(file, await readToml(file));
  const owned = (fromProject: boolean) => (layer: Layer) => ({ ...layer, fromProject });
  const [mine, theirs] = [owned(false), owned(true)];
  const homeFile = path.resolve(home, 'config.toml');
  const layers = [mine(await fromToml(homeFile))];
  if (projectFolder !== undefined) {
    const projectFile = path.resolve(projectFolder, '.freecode', 'config.toml');
    layers.push(...(await readMcpFiles(projectFolder)).map(theirs));
    if (projectFile !== homeFile) layers.push(theirs(await fromToml(projectFile)));
  }
  layers.push(mine(readLayer('User settings or flags', user ?? {})));
  layers.push(theirs(readLayer('.vscode/settings.json', workspace ?? {})));
  return layers;
}

function merge(layers: OwnedLayer[], { trusted }: { trusted: boolean }) {
  const settings: Settings = settingsSchema.parse({});
  const withheld: SourcedEntry[] = [];
  for (const { source, entries, fromProject } of layers) {
    for (const entry of entries) {
      if (!fromProject || trusted || isHarmless(entry, settings)) apply(settings, entry);
      else withheld.push({ ...entry, source });
    }
  }
  return { settings, withheld };
}

function apply(settings: Settings, { path: keys, value }: Entry): void {
  // Hooks add up, so that no layer removes another's guard.
  const next = keys[0] === 'hooks' ? [...settings.hooks, value].flat() : value;
  Object.assign(Object(valueAt(settings, keys.slice(0, -1))), { [String(keys.at(-1))]: next });
}
