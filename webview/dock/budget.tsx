import type { ShownFile } from '../../src/domain/context';
import type { PanelResponses } from '../../src/domain/panel';
import { listOf } from '../../src/domain/phrases';
import type { SessionState, TaskView } from '../../src/domain/session';
import { makeVisible } from '../../src/domain/visible';
import { PathLabel } from '../chat/files';
import { draft } from '../composer/draft';
import { Caution } from '../controls/banner';
import { IconButton, LinkButton } from '../controls/basics';
import { compact, dollars, dotted, lineRange, plural } from '../format';
import { act } from '../host';

type Budget = PanelResponses['budget'];

export const percentUsed = ({ tokens, budget }: Budget) => Math.round((100 * tokens) / Math.max(1, budget));

const CODE = ['code', 'map'];
/** What can crowd the code out, by the sections that hold it, and what helps. */
const CROWDING = [
  {
    sections: ['messages', 'answers', 'ledger', 'plan', 'events'],
    text: 'Messages and results leave little room for code. A new task starts without them.',
  },
  { sections: ['goal'], text: 'Your message leaves little room for code.' },
  {
    sections: ['diff', 'conflicts', 'all-problems', 'looked'],
    text: 'What the task is about leaves little room for other code.',
  },
  {
    sections: ['instructions', 'tools', 'project', 'rules', 'format'],
    text: 'Instructions and rules leave little room for code. A model with a larger window has more.',
  },
];
/** For the largest sections. The rest are grey. */
const HUES = ['blue', 'purple', 'green', 'orange'];

const tokensIn = ({ sections }: Budget, names: string[]) =>
  sections.reduce((sum, { name, tokens }) => sum + (names.includes(name) ? tokens : 0), 0);

/** The code takes whatever room is left, so a full prompt is normal. It is not when the rest crowds the code out. */
function levelOf(budget: Budget): string {
  const rest = budget.tokens - tokensIn(budget, CODE);
  if (rest > 0.9 * budget.budget) return 'red';
  return rest >= 0.7 * budget.budget ? 'yellow' : 'green';
}

const crowdingOf = (budget: Budget) =>
  CROWDING.reduce((most, each) =>
    tokensIn(budget, each.sections) > tokensIn(budget, most.sections) ? each : most,
  ).text;

const largestFirst = ({ sections }: Budget) =>
  sections.filter(({ tokens }) => tokens > 0).sort((a, b) => b.tokens - a.tokens);

export function BudgetMeter({ budget }: { budget: Budget }) {
  return (
    <span class="budget-bar" data-level={levelOf(budget)} aria-hidden="true">
      <span style={{ width: `${percentUsed(budget)}%` }} />
    </span>
  );
}

function Sections({ budget }: { budget: Budget }) {
  const sections = largestFirst(budget);
  return (
    <>
      <span class="budget-bar" aria-hidden="true">
        {sections.map(({ name, tokens }, rank) => (
          <span
            key={name}
            title={name}
            data-hue={HUES[rank]}
            style={{ width: `${(100 * tokens) / budget.budget}%` }}
          />
        ))}
      </span>
      <ul class="legend small" aria-label="Sections">
        {sections.map(({ name, tokens }, rank) => (
          <li key={name} class="line">
            <span class="swatch" data-hue={HUES[rank]} />
            {name} <span class="muted">{compact(tokens)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

const NAMED_FILES = 5;
const maskedWords = (count: number) => `${plural(count, 'value')} masked`;

function ContextFile({ path, file, session }: { path: string; file?: ShownFile; session: SessionState }) {
  const pinned = session.pinned.includes(path);
  const excluded = session.excluded.includes(path);
  const toggle = (mark: 'pinned' | 'excluded', on: boolean) => () =>
    act({ type: 'markFile', path, mark: on ? 'none' : mark });
  const extent = file && (file.whole ? 'whole file' : `lines ${file.lines.map(lineRange).join(', ')}`);
  const masked = file && file.masked > 0 && maskedWords(file.masked);
  return (
    <li class={excluded ? 'left-out' : undefined}>
      <div class="line">
        <button
          type="button"
          class="line list-button grow"
          onClick={() => act({ type: 'openFile', path, line: file?.lines[0]?.[0] })}
        >
          <PathLabel path={path} />
          {file && <span class="small muted">{compact(file.tokens)}</span>}
        </button>
        <span class="line actions">
          <IconButton
            icon={pinned ? 'pinned' : 'pin'}
            label={`Pin ${path}`}
            pressed={pinned}
            onClick={toggle('pinned', pinned)}
          />
          <IconButton
            icon="eye-closed"
            label={`Exclude ${path}`}
            pressed={excluded}
            onClick={toggle('excluded', excluded)}
          />
        </span>
      </div>
      <p class="small muted">{excluded ? 'Excluded' : dotted(file?.why ?? 'Pinned', extent, masked)}</p>
    </li>
  );
}

function maskingSummary({ masked, files }: Budget): string {
  const holders = files.filter((file) => file.masked > 0);
  const inFiles = holders.reduce((sum, file) => sum + file.masked, 0);
  const places = [
    inFiles > 0 &&
      `${inFiles} in ${listOf(
        holders.map(({ path }) => makeVisible(path)),
        NAMED_FILES,
      )}`,
    masked > inFiles && `${masked - inFiles} in messages and results`,
  ];
  return `${maskedWords(masked)}: ${places.filter(Boolean).join('; ')}`;
}

function ceilingWords({ spend, ceilings }: TaskView): string {
  return dotted(
    ceilings.requests !== undefined && `${spend.requests} of ${ceilings.requests} requests`,
    ceilings.tokens !== undefined && `${compact(spend.tokens)} of ${compact(ceilings.tokens)} tokens`,
    ceilings.dollars !== undefined && `${dollars(spend.dollars)} of ${dollars(ceilings.dollars)}`,
  );
}

export function BudgetDetails({ budget, session }: { budget: Budget; session: SessionState }) {
  const paths = new Set([...budget.files.map(({ path }) => path), ...session.pinned, ...session.excluded]);
  const ceilings = session.task && ceilingWords(session.task);
  return (
    <>
      <div class="line">
        <h2 class="grow">Next prompt</h2>
        <LinkButton onClick={() => act({ type: 'showPrompt', draft: draft.value })}>Show prompt</LinkButton>
      </div>
      <p class="small muted">
        {budget.tokens.toLocaleString('en')} of {budget.budget.toLocaleString('en')} tokens
        {ceilings && <span class="block">Since your last message: {ceilings}</span>}
      </p>
      <Sections budget={budget} />
      {levelOf(budget) !== 'green' && <Caution text={crowdingOf(budget)} />}
      {budget.masked > 0 && <p class="small muted">{maskingSummary(budget)}</p>}
      {paths.size === 0 && <p class="small muted">Files appear here as you describe the task.</p>}
      <ul class="stack tight" aria-label="Files in the prompt">
        {[...paths].map((path) => (
          <ContextFile
            key={path}
            path={path}
            file={budget.files.find((file) => file.path === path)}
            session={session}
          />
        ))}
      </ul>
    </>
  );
}
