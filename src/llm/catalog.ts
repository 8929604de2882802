import { FreeCodeError, messageOf } from '../domain/errors';
import type { ProviderOffer, ProviderProfile, ProviderSettings } from '../domain/providers';
import type { Environment } from '../domain/runtime';
import { type Connection, connect, keyProblem, type ProviderAccess } from './connection';
import { KIND_PRESETS, PRESETS, type Preset } from './presets';
import { PROVIDERS } from './providers/kinds';
import { budgetOf, readLessons } from './scheduler/lessons';
import { resolveService } from './service';

const PROBE_MILLISECONDS = 1_500;
const LIST_MILLISECONDS = 15_000;
const APIFREELLM: ProviderSettings = { id: 'apifreellm', kind: 'apifreellm' };

/** From the settings and the preset alone. The scheduler's profile adds what has been learned. */
export function profileOf(settings: ProviderSettings): ProviderProfile {
  const service = resolveService(settings);
  return budgetOf(service, readLessons(undefined, 0), {
    tokensPerMinute: settings.tokensPerMinute || service.preset.tokensPerMinute,
    requestsPerDay: settings.requestsPerDay,
  }).profile;
}

/** For showing a prompt when no provider is set up. */
export const DEFAULT_PROFILE = profileOf(APIFREELLM);

export function defaultProviders(env: Environment): ProviderSettings[] {
  return env.APIFREELLM_API_KEY?.trim() ? [APIFREELLM] : [];
}

/** The name under which a KeyStore holds this provider's key. Absent if it takes none. */
export function keyOrigin(settings: ProviderSettings): string | undefined {
  const { endpoint, needsKey, preset } = resolveService(settings);
  const mayNeedKey = preset === KIND_PRESETS.openai || preset === KIND_PRESETS.flat;
  return needsKey || mayNeedKey ? endpoint?.origin : undefined;
}

/** The environment variables that may hold a provider's key, whether or not that provider is in use. */
export function keyVariables(providers: ProviderSettings[]): string[] {
  const known = [KIND_PRESETS.apifreellm, ...PRESETS.values()].map(({ keyVariable }) => keyVariable);
  return [
    ...new Set([...known, ...providers.map(({ apiKeyEnv }) => apiKeyEnv)].flatMap((name) => name || [])),
  ];
}

/** A list is how a missing model gets chosen, so that alone does not stand in its way. */
function listingProblem(connection: Connection) {
  return connection.problem?.kind === 'model' ? keyProblem(connection) : connection.problem;
}

async function modelsOf(connection: Connection, milliseconds: number): Promise<string[]> {
  const problem = listingProblem(connection);
  const provider = PROVIDERS[connection.settings.kind];
  if (!provider.models && problem?.kind !== 'no-provider') return [connection.model];
  if (problem || !provider.models) throw new FreeCodeError('settings', problem?.message ?? '');
  const signal = AbortSignal.timeout(milliseconds);
  return provider.models(connection, signal).catch((error: unknown) => {
    const silent = `Provider "${connection.id}" did not list its models in time. Check its endpoint.`;
    throw new FreeCodeError('unavailable', signal.aborted ? silent : messageOf(error), { cause: error });
  });
}

/** Spends no request. Throws a FreeCodeError that says what is wrong. */
export async function listModels(settings: ProviderSettings, access: ProviderAccess): Promise<string[]> {
  return modelsOf(await connect(settings, access), LIST_MILLISECONDS);
}

async function offerIfPresent(settings: ProviderSettings, access: ProviderAccess, detail: string) {
  const models = await modelsOf(await connect(settings, access), PROBE_MILLISECONDS).catch(() => []);
  const model = models.find((name) => !/embed/.test(name));
  const { label } = KIND_PRESETS[settings.kind];
  return model ? [{ label, detail, settings: { ...settings, model }, picksModel: true }] : [];
}

function keyOffer({ label, allowance, keyUrl }: Preset, settings: ProviderSettings): ProviderOffer {
  return {
    label,
    detail: `A free key: ${allowance}`,
    settings,
    keyUrl,
    picksModel: settings.kind === 'openai',
  };
}

/** What first run can offer: what is already here, then free keys, then paste. Contacts only Ollama. */
export async function offerProviders(access: ProviderAccess): Promise<ProviderOffer[]> {
  const present = await Promise.all([
    offerIfPresent({ id: 'ollama', kind: 'ollama' }, access, 'Already running: no key and no limits'),
    offerIfPresent({ id: 'editor', kind: 'vscode-lm' }, access, 'The models that VS Code already has'),
  ]);
  const hosted = [...PRESETS].filter(([, preset]) => preset.keyUrl);
  return [
    ...present.flat(),
    keyOffer(KIND_PRESETS.apifreellm, APIFREELLM),
    ...hosted.map(([name, preset]) => keyOffer(preset, { id: name, kind: 'openai', preset: name })),
    {
      label: KIND_PRESETS.paste.label,
      detail: 'No key: carry each prompt to any web chat, and its reply back',
      settings: { id: 'paste', kind: 'paste', ...(!access.paste && { folder: 'exchange' }) },
      picksModel: false,
    },
  ];
}

async function diagnose(connection: Connection): Promise<string> {
  const { id, model, endpoint, key, problem, settings, access, preset } = connection;
  if (problem) throw new FreeCodeError('settings', problem.message);
  if (settings.kind === 'paste') {
    if (settings.folder) return `Provider "${id}" exchanges files in ${settings.folder}.`;
    return `Provider "${id}" has no folder, so it works only in the editor's panel.`;
  }
  if (settings.kind === 'vscode-lm' && !access.editorModels) return `Provider "${id}" works only in VS Code.`;
  if (!PROVIDERS[settings.kind].models) {
    const state = key ? 'has a key for' : 'is set to';
    return `Provider "${id}" ${state} ${endpoint?.origin}. It was not contacted, as that would spend a request.`;
  }
  const models = await modelsOf(connection, LIST_MILLISECONDS);
  // A server that runs one model takes any name for it.
  const anyName = preset === PRESETS.get('llamacpp');
  if (anyName || models.includes(model) || models.includes(`${model}:latest`)) {
    return `Provider "${id}" answers and has the model "${model}".`;
  }
  const advice =
    settings.kind === 'ollama' ? `Run \`ollama pull ${model}\`.` : '`freecode models` lists them.';
  throw new FreeCodeError(
    'settings',
    `Provider "${id}" answers, but "${model}" is not among its models. ${advice}`,
  );
}

/** Checks as much as can be checked without spending a request. */
export async function diagnoseProvider(
  settings: ProviderSettings,
  access: ProviderAccess,
): Promise<{ ok: boolean; text: string }> {
  try {
    return { ok: true, text: await diagnose(await connect(settings, access)) };
  } catch (error) {
    return { ok: false, text: messageOf(error) };
  }
}
