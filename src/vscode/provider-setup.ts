import * as vscode from 'vscode';
import type { OpenSession } from '../app/open-session';
import type { ProviderOffer, ProviderSettings } from '../domain/providers';
import { keyOrigin } from '../llm/catalog';
import { connect } from '../llm/connection';
import { listModels } from '../llm/models';
import { offerProviders } from '../llm/offers';
import { resolveService } from '../llm/service';
import { askConsent } from './adapters/models';

type Choice = vscode.QuickPickItem & { run(): Promise<void> };

const LOCAL_SERVERS = ['llamacpp', 'lmstudio'].map((preset): ProviderOffer => {
  const settings: ProviderSettings = { id: preset, kind: 'openai', preset };
  const { label, endpoint } = resolveService(settings).preset;
  return { label, detail: `A server at ${endpoint}`, settings, picksModel: true };
});

async function choose(title: string, choices: Choice[] | Promise<Choice[]>): Promise<void> {
  await (await vscode.window.showQuickPick(choices, { title, ignoreFocusOut: true }))?.run();
}

/** False if the user gave up. */
async function askKey(session: OpenSession, settings: ProviderSettings): Promise<boolean> {
  const origin = keyOrigin(settings);
  if (!origin) return true;
  const { key: known, needsKey, preset } = await connect(settings, session.access);
  const source = preset.keyUrl ? ` [Get a free key](${preset.keyUrl}).` : '';
  const key = await vscode.window.showInputBox({
    title: `${preset.label}: API key`,
    prompt: `It is kept in the editor's secret storage, and sent only to ${origin}.${source}`,
    placeHolder: known
      ? 'Leave empty to keep the present key'
      : needsKey
        ? 'Paste the key'
        : 'Leave empty if none is needed',
    password: true,
    ignoreFocusOut: true,
    validateInput(typed) {
      if (!typed.trim()) return known || !needsKey ? undefined : 'Paste the key, or press Escape.';
      return /^[!-~]+$/.test(typed.trim()) ? undefined : 'A key has no spaces or accents. Copy it again.';
    },
  });
  if (key?.trim()) await session.providers.keys?.set(origin, key.trim());
  return key !== undefined;
}

async function askModel(session: OpenSession, settings: ProviderSettings) {
  const { model: present, preset } = resolveService(settings);
  const models = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `Listing the models of ${settings.id}` },
    () => listModels(settings, session.access),
  );
  const isFree = (model: string) => preset.freeModels?.test(model) === true;
  const rank = (model: string) => (model === present ? 0 : isFree(model) ? 1 : 2);
  const items = models
    .toSorted((a, b) => rank(a) - rank(b))
    .map((label) => ({ label, description: preset.freeModels && (isFree(label) ? 'free' : 'costs money') }));
  const title = `${preset.label}: model`;
  const picked =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true });
  if (picked && settings.kind === 'vscode-lm') await askConsent(picked.label);
  return picked?.label;
}

/** A task that was waiting for just this goes on, and one that waits for a paste turns to the new provider. */
async function finish(session: OpenSession): Promise<void> {
  await session.reload();
  const phase = session.shownTask()?.phase;
  const wasMissing = phase?.kind === 'paused' && ['no-provider', 'key', 'model'].includes(phase.cause);
  const leavesPaste = session.awaitsPaste() && session.providers.all()[0]?.kind !== 'paste';
  if (leavesPaste) await session.dispatch({ type: 'stop' });
  if (wasMissing || leavesPaste) await session.dispatch({ type: 'takeOffer', offer: 'resume' });
}

async function addProvider(
  session: OpenSession,
  { settings, picksModel }: Pick<ProviderOffer, 'settings' | 'picksModel'>,
) {
  if (!(await askKey(session, settings))) return;
  const model = picksModel ? await askModel(session, settings) : undefined;
  if (picksModel && !model) return;
  await session.providers.add({ ...settings, ...(model && { model }) });
  await finish(session);
}

async function addEndpoint(session: OpenSession): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'OpenAI-compatible service: base URL',
    placeHolder: 'https://example.com/v1',
    ignoreFocusOut: true,
    validateInput: (text) =>
      URL.canParse(text) && /^https?:\/\/[^@?]+$/.test(text.trim())
        ? undefined
        : 'Give a URL that begins with http:// or https:// and holds no key.',
  });
  if (!typed) return;
  const settings: ProviderSettings = { id: new URL(typed).host, kind: 'openai', endpoint: typed.trim() };
  await addProvider(session, { settings, picksModel: true });
}

/** Without `offerId` it offers every provider, and a new key for those that are set up. */
export async function setUpProvider(session: OpenSession, offerId?: string) {
  const offers = [...(await offerProviders(session.access)), ...LOCAL_SERVERS];
  const wanted = offers.find(({ settings }) => settings.id === offerId);
  if (wanted) return addProvider(session, wanted);
  const present = session.providers.all();
  const keys = present.filter(keyOrigin).map((settings) => ({
    label: `$(key) Enter the key of "${settings.id}"`,
    detail: keyOrigin(settings),
    run: async () => ((await askKey(session, settings)) ? finish(session) : undefined),
  }));
  const additions = offers
    .filter(({ settings }) => !present.some(({ id }) => id === settings.id))
    .map((offer) => ({
      label: offer.label,
      detail: offer.detail,
      run: () => addProvider(session, offer),
    }));
  await choose('Set up a provider', [
    ...keys,
    ...additions,
    {
      label: 'Another service',
      detail: 'Any OpenAI-compatible endpoint',
      run: () => addEndpoint(session),
    },
  ]);
}

/** Every provider in the list stands in when the one before it fails, so one that is not wanted must be able to go. */
function removeProvider(session: OpenSession): Promise<void> {
  const { providers } = session;
  const remove = async (id: string) => {
    await providers.remove(id);
    await session.reload();
  };
  return choose(
    'Remove a provider',
    providers.removable().map(({ id }) => ({ label: id, run: () => remove(id) })),
  );
}

export async function chooseModel(session: OpenSession): Promise<void> {
  const pool = session.providers;
  const providers = pool.all();
  if (providers.length === 0) return setUpProvider(session);
  const use = async (settings: ProviderSettings) => {
    // Without its key, the next provider would answer in its place.
    const { problem } = await connect(settings, session.access);
    if (problem?.kind === 'key' && !(await askKey(session, settings))) return;
    const model = await askModel(session, settings);
    if (!model) return;
    await session.dispatch({ type: 'chooseProvider', id: settings.id, model });
    await finish(session);
  };
  await choose('Choose a provider, then its model', [
    ...providers.map((settings, place) => ({
      label: settings.id,
      description: `${resolveService(settings).model}${place === 0 ? ' (in use)' : ''}`,
      run: () => use(settings),
    })),
    { label: '$(add) Add a provider or change a key', run: () => setUpProvider(session) },
    ...(pool.removable().length > 0
      ? [{ label: '$(trash) Remove a provider', run: () => removeProvider(session) }]
      : []),
  ]);
}
