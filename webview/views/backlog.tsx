import { useState } from 'preact/hooks';
import {
  type BacklogAction,
  type BacklogView,
  canApply,
  isProved,
  type ShownItem,
} from '../../src/domain/backlog';
import { activityLook } from '../activity';
import { Icon, LinkButton } from '../controls/basics';
import { isPlainEnter } from '../controls/inline-editor';
import { Button, Checkbox } from '../controls/toolkit';
import { dotted } from '../format';
import { useAnswer, useNow } from '../hooks';
import { act } from '../host';
import { BacklogEntry } from './backlog-entry';
import { TermsCard } from './backlog-terms';
import { Page } from './page';

/** A terminal may be changing it too. */
const POLL_MILLISECONDS = 1500;
const ORDER = ['done', 'needs-you', 'conflict', 'failed', 'running', 'waiting', 'applied'];
const SOURCES = { problems: 'Problems', tests: 'Failing tests', todos: 'TODO comments' } as const;

type Change = (action: BacklogAction, doing?: string) => Promise<boolean>;

const rankOf = (item: ShownItem) => (isProved(item) ? -1 : ORDER.indexOf(item.state));

function Adding({ change }: { change: Change }) {
  const [text, setText] = useState('');
  const add = async () => text.trim() && (await change({ do: 'add', text })) && setText('');
  return (
    <>
      <textarea
        class="field"
        aria-label="New task"
        placeholder="A task, or a Markdown list of tasks. Enter adds it"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (!isPlainEnter(event)) return;
          event.preventDefault();
          void add();
        }}
      />
      <p class="small muted sources">
        Add from
        {Object.entries(SOURCES).map(([from, name]) => (
          <LinkButton
            key={from}
            onClick={() =>
              change(
                { do: 'gather', from: from as keyof typeof SOURCES },
                from === 'tests' ? 'Running the tests in a sandbox' : undefined,
              )
            }
          >
            {name}
          </LinkButton>
        ))}
      </p>
    </>
  );
}

function Busy({ text }: { text: string }) {
  return (
    <p class="line top" role="status">
      <Icon name="loading" tone="info" />
      <span class="grow">{text}</span>
    </p>
  );
}

function Running({ view: { wait, isRunning, items, terms }, change }: { view: BacklogView; change: Change }) {
  const [asks, setAsks] = useState(false);
  const open = items.filter(({ isOpen }) => isOpen).length;
  const look = wait && activityLook({ kind: 'waiting', wait });
  if (isRunning)
    return (
      <>
        <Busy text={look ? dotted(look.label, look.detail) : 'Working in a sandbox'} />
        <div class="buttons">
          <Button onClick={() => change({ do: 'stop' })}>Stop</Button>
        </div>
      </>
    );
  if (open === 0) return null;
  if (asks)
    return (
      <TermsCard
        tasks={open}
        earlier={terms}
        onStart={async (terms) => (await change({ do: 'start', terms })) && setAsks(false)}
        onCancel={() => setAsks(false)}
      />
    );
  return (
    <div class="buttons">
      <Button primary={!items.some(isProved)} onClick={() => setAsks(true)}>
        Run the backlog
      </Button>
    </div>
  );
}

export function Backlog() {
  const tick = Math.floor(useNow(POLL_MILLISECONDS) / POLL_MILLISECONDS);
  const { value: view, error, refresh } = useAnswer({ type: 'backlogView' }, { version: String(tick) });
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const [commit, setCommit] = useState(false);
  const [doing, setDoing] = useState<string>();
  const change: Change = async (action, text) => {
    if (text) setDoing(text);
    // That there is nothing to gather is good news.
    return act({ type: 'backlog', action }, action.do === 'gather' ? 'info' : 'error').finally(() => {
      if (text) setDoing(undefined);
      refresh();
    });
  };
  const items = view?.items.toSorted((a, b) => rankOf(a) - rankOf(b)) ?? [];
  const isChosen = (item: ShownItem) => canApply(item) && (choices[item.id] ?? isProved(item));
  const ids = items.filter(isChosen).map(({ id }) => id);
  return (
    <Page title="Backlog" error={error}>
      <Adding change={change} />
      {view && (
        <p class={items.length > 0 ? undefined : 'muted'}>
          {items.length > 0
            ? view.summary
            : 'Line up small tasks here. They run unattended and share requests, and you review them when they are done.'}
        </p>
      )}
      {view && <Running view={view} change={change} />}
      {doing && <Busy text={doing} />}
      {items.some(canApply) && (
        <div class="buttons centred">
          <Button
            primary
            disabled={ids.length === 0 || doing !== undefined}
            onClick={() => change({ do: 'apply', ids, commit }, 'Checking the tasks together')}
          >
            Apply {ids.length}
          </Button>
          <Checkbox showsLabel label="One commit each" checked={commit} onChange={setCommit} />
        </div>
      )}
      <ul aria-label="Backlog tasks">
        {items.map((item) => (
          <BacklogEntry
            key={item.id}
            item={item}
            chosen={isChosen(item)}
            onChoose={(chosen) => setChoices({ ...choices, [item.id]: chosen })}
            change={change}
          />
        ))}
      </ul>
    </Page>
  );
}
