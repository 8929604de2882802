import { FreeCodeError, messageOf } from '../domain/errors';
import type { ProviderSettings } from '../domain/providers';
import { type Connection, connect, keyProblem, type ProviderAccess } from './connection';
import { PROVIDERS } from './providers/kinds';

const LIST_MILLISECONDS = 15_000;

/** A list is how a missing model gets chosen, so that alone does not stand in its way. */
function listingProblem(connection: Connection) {
  return connection.problem?.kind === 'model' ? keyProblem(connection) : connection.problem;
}

export async function modelsOf(connection: Connection, milliseconds = LIST_MILLISECONDS): Promise<string[]> {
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
  return modelsOf(await connect(settings, access));
}
