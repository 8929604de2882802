import { useState } from 'preact/hooks';
import type { ChatItem } from '../../src/domain/chat';
import { outcomeWords, runWords } from '../../src/domain/check-words';
import type { CommandState } from '../../src/domain/commands';
import { Icon, IconButton, LinkButton } from '../controls/basics';
import { CommandText } from '../controls/command-text';
import { dotted, duration, wholeSeconds } from '../format';
import { useNow } from '../hooks';
import { act } from '../host';
import { withFileLinks } from '../markdown/links';
import { STEP_LOOKS } from './steps';

const TAIL_LINES = 10;
const TAIL_CHARACTERS = 1200;
const MAX_FAILURES = 5;
const OFFER_MORE_TIME = 30_000;

const PROCESS_WORDS: Record<Exclude<CommandState['kind'], 'exited'>, string> = {
  running: 'Running',
  asking: 'Waiting for input',
  background: 'In the background',
  'timed-out': 'Timed out',
  stopped: 'Stopped',
  unknown: 'Interrupted, outcome unknown',
};

export function Failures({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  return (
    <ul class="small" aria-label="Failures">
      {names.slice(0, MAX_FAILURES).map((name) => (
        <li key={name} class="line top caution">
          <Icon name="close" tone="error" />
          <span class="grow">{withFileLinks(name)}</span>
        </li>
      ))}
      {names.length > MAX_FAILURES && <li class="muted">and {names.length - MAX_FAILURES} more</li>}
    </ul>
  );
}

function TimeLimit({ id, deadline }: { id: string; deadline: number }) {
  const left = deadline - useNow(1000);
  if (left > OFFER_MORE_TIME) return null;
  return (
    <p class="small muted">
      Time limit in {wholeSeconds(left)}.{' '}
      <LinkButton onClick={() => act({ type: 'extendCommand', id })}>Allow more time</LinkButton>
    </p>
  );
}

export function CommandCard(card: Extract<ChatItem, { kind: 'command' }> & { current: boolean }) {
  const { command, reason, state, process, output, milliseconds, check, current } = card;
  const id = check?.runId ?? card.id;
  const [unfolded, setUnfolded] = useState<boolean>();
  const look = STEP_LOOKS[state];
  const lingers = process?.kind === 'background' || process?.kind === 'asking';
  const live = lingers || state === 'running';
  const tail = output.slice(-TAIL_CHARACTERS).trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
  const showsOutput =
    unfolded ?? (state === 'running' || (current && state === 'failed' && check?.stage !== 'before'));
  const ending =
    process?.kind === 'exited' ? `Exit code ${process.exitCode}` : process && PROCESS_WORDS[process.kind];
  const facts = dotted(
    check?.stage === 'before' && 'Before the changes',
    check?.summary && outcomeWords(check.summary),
    check?.summary?.outcome !== 'passed' && (ending ?? (!check?.summary && look.label)),
    milliseconds !== undefined && duration(milliseconds),
  );
  return (
    <div class="card">
      <div class="line top card-head">
        {lingers ? <Icon name="terminal" tone="info" /> : <Icon name={look.icon} tone={look.tone} />}
        <CommandText command={command} />
        <span class="line actions">
          {live && (
            <IconButton
              icon="terminal"
              label="Show terminal"
              onClick={() => act({ type: 'showTerminal', id })}
            />
          )}
          {live && (
            <IconButton
              icon="stop-circle"
              label="Stop command"
              onClick={() => act({ type: 'stopCommand', id })}
            />
          )}
          {!live && tail && (
            <IconButton
              icon="output"
              label="Open full output"
              onClick={() => act({ type: 'showOutput', id })}
            />
          )}
          {tail && (
            <IconButton
              icon={showsOutput ? 'chevron-up' : 'chevron-down'}
              label={showsOutput ? 'Hide output' : 'Show output'}
              onClick={() => setUnfolded(!showsOutput)}
            />
          )}
        </span>
      </div>
      <div class="stack tight indented">
        {reason && <p class="small muted">{reason}</p>}
        <p class="small muted">{facts}</p>
        {check?.runs && (live || showsOutput) && (
          <ul class="small muted" aria-label="Runs">
            {check.runs.map((run, index) => (
              <li key={index}>{runWords(run)}</li>
            ))}
          </ul>
        )}
        {process?.kind === 'running' && <TimeLimit id={id} deadline={process.deadline} />}
        <Failures names={check?.summary?.failures ?? []} />
      </div>
      {tail && showsOutput && <pre class="output">{withFileLinks(tail)}</pre>}
    </div>
  );
}
