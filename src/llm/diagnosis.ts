import { FreeCodeError, messageOf } from '../domain/errors';
import type { ProviderSettings } from '../domain/providers';
import { type Connection, connect, type ProviderAccess } from './connection';
import { modelsOf } from './models';
import { PRESETS } from './presets';
import { PROVIDERS } from './providers/kinds';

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
  const models = await modelsOf(connection);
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
