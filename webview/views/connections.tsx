import { useState } from 'preact/hooks';
import { withFullStop } from '../../src/domain/phrases';
import type { McpServerStatus } from '../../src/domain/tools';
import type { Look } from '../activity';
import { Icon, LinkButton } from '../controls/basics';
import { quotaWords } from '../dock/footer';
import { dotted, plural } from '../format';
import { act } from '../host';
import { session } from '../store';
import { Page } from './page';

const SERVER_LOOKS: Record<McpServerStatus['state'], Look> = {
  idle: { icon: 'circle-large', tone: 'plain', label: 'Starts when needed' },
  starting: { icon: 'loading', tone: 'info', label: 'Starting' },
  ready: { icon: 'pass', tone: 'good', label: 'Ready' },
  failed: { icon: 'error', tone: 'error', label: 'Failed' },
};

const NEEDS = {
  'sign-in': { label: 'Not signed in', action: 'Sign in' },
  input: { label: 'Needs a value from you', action: 'Enter it' },
};

const asSentence = (text: string) => withFullStop(text.replace(/^./, (first) => first.toUpperCase()));

function Server({ name, state, tools, error, needs }: McpServerStatus) {
  // A server may fail again too fast for its start to be seen.
  const [restarts, setRestarts] = useState(0);
  const restart = async () =>
    (await act({ type: 'restartServer', name })) && setRestarts((count) => count + 1);
  const waits = needs && state === 'failed' ? NEEDS[needs] : undefined;
  const { icon, tone, label } = waits
    ? ({ icon: 'key', tone: 'warning', label: waits.label } as const)
    : SERVER_LOOKS[state];
  return (
    <li class="entry">
      <div class="line">
        <Icon name={icon} tone={tone} />
        <span class="grow clip">{name}</span>
        <LinkButton onClick={restart}>
          {waits?.action ?? (state === 'idle' ? 'Start' : 'Restart')}
          <span class="unseen"> {name}</span>
        </LinkButton>
      </div>
      <p class="small muted indented">
        {needs && !waits
          ? 'Finish the sign-in in your browser'
          : dotted(
              label,
              tools > 0 && plural(tools, 'tool'),
              state === 'failed' && !waits && restarts > 0 && plural(restarts, 'restart'),
            )}
      </p>
      {error && !waits && <p class="small indented verbatim">{asSentence(error)}</p>}
    </li>
  );
}

export function Connections() {
  const { providers = [], mcpServers = [], trust } = session.value ?? {};
  return (
    <Page title="Connections">
      <h2>Providers</h2>
      <ul aria-label="Providers">
        {providers.map((provider, position) => {
          const { id, model } = provider.profile;
          return (
            <li key={id} class="entry">
              <div class="line">
                <span class="grow clip" title={model}>
                  {id} <span class="small muted">{model !== id && model}</span>
                </span>
                {position === 0 ? (
                  <span class="tag">In use</span>
                ) : (
                  <LinkButton onClick={() => act({ type: 'chooseProvider', id })}>
                    Use<span class="unseen"> {id}</span>
                  </LinkButton>
                )}
              </div>
              <p class="small muted">Requests: {quotaWords(provider)}</p>
            </li>
          );
        })}
      </ul>
      <LinkButton onClick={() => act({ type: 'setUpProvider' })}>Add a provider</LinkButton>
      <h2 class="spaced">MCP servers</h2>
      {mcpServers.length === 0 && (
        <p class="muted">
          {trust
            ? "None is configured, and the project's own settings wait for your trust."
            : 'None is configured.'}
        </p>
      )}
      <ul aria-label="MCP servers">
        {mcpServers.map((server) => (
          <Server key={server.name} {...server} />
        ))}
      </ul>
      <LinkButton onClick={() => act({ type: 'openSettings' })}>Configure servers</LinkButton>
    </Page>
  );
}
