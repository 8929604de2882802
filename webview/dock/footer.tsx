import { useState } from 'preact/hooks';
import type { IndexStatus } from '../../src/domain/context';
import type { ProviderStatus } from '../../src/domain/providers';
import type { SessionState } from '../../src/domain/session';
import { draft } from '../composer/draft';
import { Caution } from '../controls/banner';
import { Icon, IconButton } from '../controls/basics';
import { dotted } from '../format';
import { useAnswer } from '../hooks';
import { session, view } from '../store';
import { BudgetDetails, BudgetMeter, percentUsed } from './budget';

/** Compiling a prompt is real work, so it waits for a pause in the typing. */
const BUDGET_DELAY = 700;
/** The few files of each write are read at once, and a line about them would only make the composer jump. */
const FEW_FILES = 50;

export const quotaWords = ({ usedToday, leftToday }: ProviderStatus) =>
  dotted(`${usedToday} used today`, leftToday !== undefined && `${leftToday} left`);

function IndexProgress({ state, done, total, limit }: IndexStatus) {
  const count = total > 0 ? `${done.toLocaleString('en')} of ${total.toLocaleString('en')}` : '';
  return (
    <>
      {(state === 'scanning' || (state !== 'ready' && total - done > FEW_FILES)) && (
        <p class="line small muted caution">
          <Icon name="loading" />
          {state === 'scanning' ? 'Indexing files' : 'Reading symbols'} {count}
        </p>
      )}
      {limit && <Caution text={limit} />}
    </>
  );
}

function Meters({ session, provider }: { session: SessionState; provider: ProviderStatus }) {
  const { task, index, pinned, excluded, mode, mcpServers } = session;
  const [open, setOpen] = useState(false);
  const turn = [task?.id, task?.spend.requests, task?.queued, task?.activity.kind === 'idle'];
  const { value: budget, error } = useAnswer(
    { type: 'budget', draft: draft.value.startsWith('/') ? '' : draft.value },
    {
      delay: BUDGET_DELAY,
      version: JSON.stringify([turn, index.state, pinned, excluded, mode, provider.profile, open]),
    },
  );
  const used = budget ? `${percentUsed(budget)}%` : '';
  const failed = mcpServers.some(({ state }) => state === 'failed');
  return (
    <>
      {open && (
        <section class="stack budget" aria-label="Next prompt">
          {budget ? (
            <BudgetDetails budget={budget} session={session} />
          ) : (
            <p class="muted">{error ?? 'Measuring the prompt'}</p>
          )}
        </section>
      )}
      <div class="line meters">
        <button
          type="button"
          class="line quiet-button meter"
          aria-label={`Prompt budget ${used}`}
          title="How full the next prompt is, and what is in it"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {budget ? <BudgetMeter budget={budget} /> : <span class="budget-bar" />}
          {error ? <Icon name="warning" tone="warning" /> : used}
        </button>
        <span class="grow clip small muted" title={`Requests: ${quotaWords(provider)}`}>
          {provider.leftToday === undefined
            ? `${provider.usedToday} used today`
            : `${provider.leftToday} left today`}
        </span>
        <span class="line actions">
          <span class={failed ? 'dotted' : undefined}>
            <IconButton
              icon="plug"
              label={failed ? 'Connections: an MCP server failed' : 'Connections'}
              onClick={() => (view.value = 'connections')}
            />
          </span>
          <IconButton icon="notebook" label="Memory" onClick={() => (view.value = 'memory')} />
          <IconButton icon="shield" label="Permissions" onClick={() => (view.value = 'permissions')} />
        </span>
      </div>
    </>
  );
}

export function Footer() {
  if (!session.value) return null;
  const [provider] = session.value.providers;
  return (
    <footer class="footer">
      {provider && <Meters session={session.value} provider={provider} />}
      <IndexProgress {...session.value.index} />
    </footer>
  );
}
