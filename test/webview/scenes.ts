import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { settingsSchema } from '../../src/config/schema';
import { Voice } from '../../src/vscode/voice/voice';
import { BACKLOG_SCENES } from './backlog-scenes';
import { PAGE_SCENES } from './page-scenes';
import {
  APPROVAL,
  budget,
  byCommand,
  command,
  cooldown,
  during,
  FILES,
  GOAL,
  HELP,
  INSTALLED,
  item,
  NOW,
  provider,
  ready,
  reply,
  result,
  standing,
  summary,
  UNSURE,
  user,
  VERIFIED,
} from './samples';
import type { Scene } from './stand-in-host';

const EXPLANATION =
  'The check at src/dates/range.ts:14 used `<` for the end of the range, so the last day fell outside it. I made it inclusive and added a test.';
const MARKDOWN = `## How ranges work

\`inRange\` in \`src/dates/range.ts:14\` is **inclusive** at both ends, as [ISO 8601](https://example.com/iso) intervals are.

\`\`\`ts
// Both ends count.
export function inRange(day: Date, range: Range): boolean {
  return range.days > 0 && day <= parse(range.end, 'utc');
}
\`\`\`

| Caller | Uses |
|---|--:|
| Bookings | 3 |
| Reports | 1 |

1. Parse the input
2. Compare in UTC

> Time zones apply only to display.

- [x] Fix the check
- [ ] Update the docs`;
const FINDINGS = `Two faults:

1. src/dates/range.ts:14 compares local times, so a range ends a day early east of UTC.
2. src/booking/availability.ts:52: \`reserve()\` is never awaited, so its failure is lost.

No test covers an empty range.`;
const FAILURE =
  'FAIL test/range.test.ts > includes the last day\nAssertionError: expected false to be true\n  at test/range.test.ts:9:31\n\nTests  1 failed | 47 passed';

const asked = [user(GOAL), reply(EXPLANATION)];
const changed = item({ kind: 'changes', changeSetId: 'set-1', state: 'ok', files: FILES, problems: [] });
const checked = (outcome: string, failures: string[]) => ({
  stage: 'after',
  summary: { outcome, failures, ran: 48, milliseconds: 2400 },
});
const failed = command({
  state: 'failed',
  process: { kind: 'exited', exitCode: 1 },
  output: FAILURE,
  check: checked('failed', ['includes the last day']),
});
const running = (process, output: string, text = 'npm test') =>
  command({ command: text, state: 'running', process, output, milliseconds: undefined }, 'live');
const plan = [
  { step: 'Make the end of the range inclusive', state: 'done' as const },
  { step: 'Compare dates without their time', state: 'doing' as const },
  { step: 'Run the tests', state: 'todo' as const },
];
const wait = (kind: 'backoff' | 'quota', seconds: number, cause: string, more = {}) =>
  ({
    kind: 'waiting',
    wait: {
      kind,
      providerId: 'apifreellm',
      since: NOW - 20_000,
      until: NOW + seconds * 1000,
      cause,
      ...more,
    },
  }) as const;
const idle = during({ kind: 'idle', result: VERIFIED }, { changes: standing() });
const UNDONE = {
  status: 'done',
  verified: false,
  reason: 'These changes were taken back.',
  undone: true,
} as const;
const click = (name: string | RegExp) => (page: Page) => page.getByRole('button', { name }).click();
const type = (text: string) => (page: Page) => page.getByRole('textbox', { name: 'Message' }).fill(text);

const showHistory = (page: Page) => page.evaluate("postMessage({ type: 'reveal', what: 'history' })");
const calmly = (reason: string) => ({ status: 'done', verified: false, needsNoProof: true, reason }) as const;

/** `shows` is a text that is there once `arrange` has taken effect. */
type Scenes = Record<string, Scene & { shows: string; arrange?(page: Page): Promise<unknown> }>;

/** Between them they hold every control of the panel, so the tests go through all of these. */
export const MAIN_SCENES: Scenes = {
  starting: { state: { kind: 'starting' }, shows: 'Opening the project' },
  'no-folder': { state: { kind: 'no-folder' }, shows: 'Open Folder' },
  restricted: { state: { kind: 'restricted' }, shows: 'Manage Workspace Trust' },
  broken: {
    state: { kind: 'broken', message: 'The storage folder cannot be written: permission denied.' },
    shows: 'permission denied',
  },
  'first-run': { state: ready({ providers: [] }), shows: 'Copy and paste' },
  'first-run-help': { state: ready({ providers: [] }), chat: [HELP], shows: 'Copy and paste' },
  empty: {
    state: ready({ index: { state: 'scanning', done: 1200, total: 4830 } }),
    shows: 'Indexing files 1,200 of 4,830',
  },
  trust: {
    state: ready({
      trust: {
        digest: 'abc',
        files: [
          { name: '.freecode/config.toml', lines: ['checks.commands = ["make test"]'] },
          {
            name: '.vscode/mcp.json',
            lines: ['mcpServers.db.command = "npx"', 'mcpServers.db.args = ["-y", "db-server"]'],
          },
        ],
      },
      index: {
        state: 'ready',
        done: 50_000,
        total: 50_000,
        limit: 'Only the first 50,000 files are indexed.',
      },
    }),
    shows: 'Only the first 50,000 files',
  },
  refused: {
    state: ready({ settingsError: 'config.toml, line 4: cooldownSeconds must be a number.' }),
    answers: { send: () => Promise.reject(new Error('Fix the settings first. Your message is kept.')) },
    arrange: (page) => type(GOAL)(page).then(() => page.keyboard.press('Enter')),
    shows: 'Fix the settings first',
  },
  mentions: { state: ready(), arrange: type('Look at @'), shows: 'inRange' },
  commands: { state: ready(), arrange: type('/'), shows: 'Take back the last changes' },
  preparing: {
    state: during({ kind: 'working', doing: 'Running npm test', canSendNow: true }),
    chat: [
      user('Fix the failing tests'),
      running(
        { kind: 'running', deadline: NOW + 21_000 },
        'ok test/parse.test.ts (14 tests)\nok test/format.test.ts (9 tests)',
      ),
    ],
    shows: 'Send now',
  },
  thinking: {
    state: during(
      { kind: 'waiting', wait: { kind: 'model', providerId: 'apifreellm', since: NOW - 6000 } },
      {
        streaming: {
          text: '{"actions": [{"type": "edit", "file": "src/dates/range.ts", "old": "day < end", "new": "day <= e',
          reasoning: 'The end is exclusive.',
        },
      },
    ),
    chat: [
      user(GOAL),
      item({
        kind: 'tool',
        title: 'Read src/dates/range.ts',
        state: 'ok',
        detail: '',
        places: [{ path: 'src/dates/range.ts', lines: [1, 84] }],
      }),
      item({ kind: 'tool', title: 'Search for inRange', state: 'ok', detail: '4 matches', places: [] }),
      item({
        kind: 'tool',
        title: 'Read .env',
        state: 'denied',
        detail: 'Secret files are never read.',
        places: [],
      }),
    ],
    shows: 'Edit src/dates/range.ts',
  },
  approval: {
    state: during({ kind: 'needs-you', what: 'approval' }, { approval: APPROVAL }),
    chat: asked,
    shows: APPROVAL.title,
  },
  'approval-revised': {
    state: during(
      { kind: 'needs-you', what: 'approval' },
      {
        approval: {
          ...APPROVAL,
          items: [
            {
              id: 'a',
              reason: '',
              kind: 'file',
              file: {
                ...FILES[0],
                flags: [{ kind: 'unsaved', text: 'Has unsaved changes, which are saved with it.' }],
              },
            },
            ...APPROVAL.items.slice(1),
            {
              id: 'b',
              reason: 'MCP tools always ask',
              kind: 'other',
              title: 'github: create_issue',
              detail: '{ "title": "Ranges" }',
            },
          ],
        },
      },
      {},
      { a: 'edited', [FILES[1].path]: 'rejected' },
    ),
    chat: asked,
    arrange: (page) =>
      page
        .getByLabel('Permission', { exact: true })
        .selectOption('project')
        .then(() => click('Edit command')(page)),
    shows: 'You rejected this file',
  },
  cooldown: {
    state: during(cooldown('Reading the failing test'), {
      plan,
      queued: [{ id: 'q1', text: 'Keep the public API as it is' }],
    }),
    chat: [...asked, changed, failed],
    shows: '14s',
  },
  backoff: {
    state: during(wait('backoff', 38, 'The service answered 503.')),
    chat: [user(GOAL)],
    shows: 'Retry now',
  },
  quota: {
    state: during(
      wait('quota', 34_200, 'The daily limit of 50 requests is reached.'),
      {},
      { providers: [provider('openrouter', 'qwen/qwen3-coder-480b:free', 50, 0)] },
    ),
    chat: [user(GOAL)],
    shows: '9h 30m',
  },
  'guessed-quota': {
    state: during(
      wait('quota', 900, 'The daily limit is reached.', { guessed: true }),
      {},
      { providers: [provider('apifreellm', 'apifreellm', 12, 0)] },
    ),
    chat: [user(GOAL)],
    shows: 'did not say when it resets',
  },
  takeover: {
    state: idle,
    chat: [
      user(GOAL),
      item({
        kind: 'notice',
        level: 'warning',
        text: 'Provider "zai" has no credit.\n\nNow answered by kilo (kilo-auto/free).',
        offers: ['choose-model'],
      }),
      item({ kind: 'reply', text: 'It is fixed.', repairs: [], cutOff: false, providerId: 'kilo' }),
    ],
    shows: 'Now answered by kilo',
  },
  paused: {
    state: during({ kind: 'paused', reason: 'The service has not answered for 10 minutes.' }),
    chat: [
      user(GOAL),
      item({
        kind: 'notice',
        level: 'error',
        text: 'The service has not answered for 10 minutes.',
        offers: ['resume', 'set-up-provider'],
      }),
    ],
    shows: 'Set up a provider',
  },
  paste: {
    state: during({ kind: 'needs-you', what: 'paste' }),
    chat: [user(GOAL)],
    shows: 'Ask any chat model',
  },
  asking: {
    state: during({ kind: 'asking', commandId: 'live', question: 'Ok to proceed? (y)' }),
    chat: [
      user('Set up the linter'),
      running(
        { kind: 'asking', question: 'Ok to proceed? (y)' },
        'Need to install 1 package.\nOk to proceed? (y)',
        'npx eslint --init',
      ),
    ],
    shows: 'The command asks',
  },
  verified: {
    state: idle,
    chat: [...asked, changed, command({ check: checked('passed', []) }), result()],
    shows: 'Fails without the change',
  },
  app: {
    state: idle,
    answers: {
      screenshot: () => fs.readFileSync(path.join(__dirname, '../../docs/images/page.png'), 'base64'),
    },
    chat: [
      ...asked,
      changed,
      result({
        result: {
          ...VERIFIED,
          evidence: {
            headline: 'Verified.',
            lines: [
              {
                kind: 'proof',
                text: 'Fails without the change, passes with it: page: click Calculate, expect 7.50.',
              },
              { kind: 'ran', text: 'Loaded / in a browser: no errors.' },
              { kind: 'ran', text: 'Your example, before: false' },
              { kind: 'ran', text: 'Your example, now: true' },
            ],
            app: { folder: '', route: '/', screenshot: 'shot' },
          },
        },
      }),
    ],
    shows: 'Open the app',
  },
  unproved: {
    state: idle,
    chat: [
      ...asked,
      changed,
      result({
        result: {
          ...VERIFIED,
          verified: false,
          proof: 'unbroken',
          evidence: {
            headline: 'Nothing new fails, but that is no proof. No test fails without the change.',
            lines: [
              { kind: 'ran', text: 'npm test: passed (212 tests in 9 files).' },
              { kind: 'doubt', text: 'Failed once and passed on a rerun: sends the reminder.' },
              { kind: 'left-out', text: 'No test ran these changes: src/dates/range.ts:14-15.' },
              { kind: 'left-out', text: 'Left out for time: 131 test files of npm test.' },
            ],
          },
        },
        offers: ['prove', 'run-rest'],
      }),
    ],
    shows: 'Left out for time',
  },
  'unknown-writer': {
    state: idle,
    chat: [
      changed,
      command({ command: 'npm install date-fns', output: 'added 1 package' }),
      byCommand(),
      result({ files: [...FILES, UNSURE, INSTALLED] }),
    ],
    shows: 'perhaps by you',
  },
  undone: {
    state: during({ kind: 'idle', result: UNDONE }, { changes: standing({ any: false, canRedo: true }) }),
    chat: [...asked, { ...changed, state: 'undone' }, result({ result: UNDONE, files: [] })],
    shows: 'taken back',
  },
  'typed-text': {
    state: during({ kind: 'idle' }),
    chat: [...asked, { ...changed, state: 'kept' }],
    shows: 'What you typed',
  },
  unverified: {
    state: during({ kind: 'idle' }, { sandboxed: true }),
    chat: [
      user(GOAL),
      reply(EXPLANATION, { repairs: ['closed a string'], cutOff: true }),
      item({
        kind: 'changes',
        changeSetId: 'set-0',
        state: 'failed',
        files: [],
        problems: ['src/dates/range.ts: the text to replace was not found.'],
      }),
      result({
        result: { status: 'done', verified: false, reason: 'One earlier failure remains.' },
        remaining: ['formats leap days'],
        offers: ['apply-sandbox', 'discard-sandbox'],
      }),
    ],
    shows: 'Apply to project',
  },
  markdown: {
    state: idle,
    chat: [reply(MARKDOWN, { reasoning: 'Start from the callers.' })],
    shows: 'How ranges work',
  },
  'several-tasks': {
    state: during(
      { kind: 'waiting', wait: { kind: 'queued', place: 1 } },
      {},
      {
        openTasks: [
          summary('Add CSV export', { kind: 'waiting', wait: { kind: 'queued', place: 2 } }),
          summary('Upgrade the router', { kind: 'needs-you', what: 'approval' }),
        ],
        background: [{ id: 'dev', command: 'npm run dev', url: 'http://localhost:5173/' }],
      },
    ),
    chat: [user(GOAL)],
    shows: 'Number 2 in line',
  },
  budget: {
    state: during(
      { kind: 'idle' },
      {},
      { pinned: ['src/dates/range.ts'], excluded: ['src/legacy/dates.js'] },
    ),
    chat: asked,
    answers: { budget: () => budget(17_900) },
    arrange: click(/^Prompt budget/),
    shows: 'Calls inRange',
  },
  history: {
    state: idle,
    arrange: showHistory,
    shows: 'Explain the pricing rules',
  },
  ...BACKLOG_SCENES,
  memory: { state: idle, arrange: click('Memory'), shows: 'Dates are stored in UTC' },
  permissions: { state: idle, arrange: click('Permissions'), shows: 'docs.example.com' },
  connections: {
    state: ready({
      providers: [provider('apifreellm', 'apifreellm', 12, 38), provider('ollama', 'qwen2.5-coder:7b', 3)],
      mcpServers: [
        { name: 'github', state: 'ready', tools: 26 },
        { name: 'browser', state: 'idle', tools: 0 },
        {
          name: 'postgres',
          state: 'failed',
          tools: 0,
          error: 'it ended. Its last output: role "app" does not exist',
        },
        { name: 'tracker', state: 'failed', tools: 0, error: 'it needs you to sign in', needs: 'sign-in' },
        { name: 'search', state: 'failed', tools: 0, error: 'it needs an input', needs: 'input' },
      ],
    }),
    arrange: click(/^Connections/),
    shows: 'It ended. Its last output',
  },
  dictating: {
    state: { ...ready(), voice: { dictation: 'recording', speaking: false } },
    shows: 'Listening',
  },
  planned: {
    state: during({ kind: 'idle' }, {}, { mode: 'plan' }),
    chat: [
      user(GOAL),
      reply('The end of the range should count as inside it.'),
      result({
        result: calmly('Dry run: nothing was changed or run.'),
        files: [],
        offers: ['ask-for-edits'],
      }),
    ],
    shows: 'Carry it out',
  },
};

/** Every state of the panel. Those that are added here show the same controls with other words. */
export const SCENES: Scenes = {
  ...MAIN_SCENES,
  ...PAGE_SCENES,
  help: { state: ready(), chat: [HELP], shows: 'Show the version' },
  'budget-crowded': {
    state: idle,
    chat: asked,
    answers: { budget: () => ({ ...budget(800), budget: 3300 }) },
    arrange: click(/^Prompt budget/),
    shows: 'little room for code',
  },
  'history-rename': {
    state: idle,
    arrange: (page) => showHistory(page).then(() => click(/^Rename Add CSV/)(page)),
    shows: 'Explain the pricing rules',
  },
  'history-delete': {
    state: idle,
    async arrange(page) {
      await showHistory(page);
      await click(/^Delete Add CSV/)(page);
      // To the title, for its focus ring.
      for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Shift+Tab');
    },
    shows: 'Delete this task?',
  },
  transcribing: {
    state: { ...ready(), voice: { dictation: 'transcribing', speaking: false } },
    shows: 'Writing down',
  },
  speaking: {
    state: { ...idle, voice: { dictation: 'recording', speaking: true } },
    chat: [...asked, result()],
    shows: 'Paused while',
  },
  'voice-remote': {
    state: ready(),
    answers: { dictate: () => new Voice({ isRemote: true }).dictate(settingsSchema.parse({}).voice) },
    arrange: click('Dictate'),
    shows: 'needs a local window',
  },
  findings: {
    state: during({ kind: 'idle' }),
    chat: [
      user('Review my changes.'),
      reply(FINDINGS),
      result({ result: calmly('Answered. No files changed.'), files: [] }),
    ],
    shows: 'is never awaited',
  },
  stage: {
    state: idle,
    chat: [
      user('Resolve the conflicts.'),
      reply('I kept the inclusive end from your branch, and the UTC comparison from main.'),
      result({ files: [FILES[0]], offers: ['stage-resolved'] }),
    ],
    shows: 'Stage the resolved files',
  },
};

export async function settle(page: Page, name: string) {
  await SCENES[name].arrange?.(page);
  await page.getByText(SCENES[name].shows).first().waitFor();
}
