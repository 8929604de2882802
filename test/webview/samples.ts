import { BUILT_IN_COMMANDS } from '../../src/app/intents/slash/built-in';
import type { Approval } from '../../src/domain/approval';
import type { FileSummary } from '../../src/domain/changes';
import type { Card, ChatItem } from '../../src/domain/chat';
import type { PanelResponses, PanelState } from '../../src/domain/panel';
import type { ProviderStatus } from '../../src/domain/providers';
import type { Activity, ChangeStanding, SessionState, TaskSummary, TaskView } from '../../src/domain/session';

export const NOW = Date.UTC(2026, 0, 15, 14, 30);
export const GOAL = 'The date range check rejects the last day. Fix it and make sure tests pass.';
export const VERIFIED = {
  status: 'done',
  verified: true,
  proof: 'proved',
  reason: 'Verified.',
  evidence: {
    headline: 'Verified.',
    lines: [
      { kind: 'proof', text: 'Fails without the change, passes with it: includes the last day.' },
      { kind: 'ran', text: 'npm test: passed (48 tests).' },
    ],
  },
} as const;

let lastId = 0;
export const item = (card: Card, id = `item-${++lastId}`): ChatItem => ({ ...card, id, at: NOW });
export const user = (text: string) => item({ kind: 'user', text });
export const reply = (text: string, more = {}) =>
  item({ kind: 'reply', text, repairs: [], cutOff: false, providerId: 'apifreellm', ...more });
export const command = (more = {}, id?: string) =>
  item(
    {
      kind: 'command',
      command: 'npm test',
      state: 'ok',
      process: { kind: 'exited', exitCode: 0 },
      output: '48 passed',
      milliseconds: 2400,
      ...more,
    },
    id,
  );
export const result = (more = {}) =>
  item({
    kind: 'result',
    result: VERIFIED,
    files: FILES,
    remaining: [],
    spend: { requests: 1, tokens: 7420, dollars: 0 },
    milliseconds: 14_000,
    offers: [],
    ...more,
  });

export const FILES: FileSummary[] = [
  { path: 'src/dates/range.ts', kind: 'edit', added: 1, removed: 1, flags: [] },
  { path: 'test/range.test.ts', kind: 'create', added: 12, removed: 0, flags: [] },
];

export const UNSURE: FileSummary = {
  path: 'docs/notes.md',
  kind: 'edit',
  added: 2,
  removed: 0,
  flags: [{ kind: 'unsure', text: 'Changed while the command ran, perhaps by you or another program.' }],
};
export const INSTALLED: FileSummary = { path: 'package.json', kind: 'edit', added: 1, removed: 0, flags: [] };
export const byCommand = (more = {}) =>
  item(
    {
      kind: 'changes',
      changeSetId: 'install',
      state: 'ok',
      command: 'npm install date-fns',
      files: [UNSURE, INSTALLED],
      problems: [],
      ...more,
    },
    'install',
  );

export const APPROVAL: Approval = {
  id: 'approval-1',
  title: 'Change 2 files and run 1 command',
  grantable: true,
  grantWarning: 'npm test runs whatever the project’s scripts say.',
  items: [
    ...FILES.map((file) => ({ id: file.path, reason: '', kind: 'file' as const, file })),
    {
      id: 'check',
      reason: '',
      kind: 'command',
      command: 'npm test',
      purpose: 'Checks the result',
      isCheck: true,
    },
  ],
};

export const provider = (
  id: string,
  model: string,
  usedToday: number,
  leftToday?: number,
): ProviderStatus => ({
  profile: {
    id,
    kind: 'openai',
    model,
    promptTokens: 26_000,
    replyFormat: 'json',
    hasDailyQuota: leftToday !== undefined,
    costsMoney: false,
  },
  usedToday,
  leftToday,
  readyAt: 0,
});

export const summary = (title: string, activity: Activity, minutesAgo = 0): TaskSummary => ({
  id: title,
  title,
  updatedAt: NOW - minutesAgo * 60_000,
  activity,
  sandboxed: false,
});

export function ready(session: Partial<SessionState> = {}, reviewed = {}): PanelState {
  const slashCommands = Object.entries({
    help: 'List the commands',
    new: 'Start a new task',
    models: 'List the models',
    model: 'Choose a model',
    plan: 'Plan without changing anything',
    undo: 'Take back the last changes',
  }).map(([name, description]) => ({ name, description }));
  const base: SessionState = {
    openTasks: [],
    mode: 'ask',
    providers: [provider('apifreellm', 'apifreellm', 12, 38)],
    index: { state: 'ready', done: 412, total: 412 },
    mcpServers: [],
    background: [],
    pinned: [],
    excluded: [],
    slashCommands,
  };
  return { kind: 'ready', session: { ...base, ...session }, reviewed };
}

export const standing = (more: Partial<ChangeStanding> = {}): ChangeStanding => ({
  any: true,
  canCommit: more.any ?? true,
  canRedo: false,
  hasEarlier: false,
  ...more,
});

export function during(activity: Activity, task: Partial<TaskView> = {}, session = {}, reviewed = {}) {
  const base = {
    changes: standing({ any: false }),
    plan: [],
    queued: [],
    spend: { requests: 1, tokens: 7420, dollars: 0 },
    ceilings: { requests: 12 },
  };
  return ready(
    {
      task: { ...summary('The date range check rejects the last day', activity), ...base, ...task },
      ...session,
    },
    reviewed,
  );
}

export const cooldown = (meanwhile?: string): Activity => ({
  kind: 'waiting',
  wait: { kind: 'cooldown', providerId: 'apifreellm', since: NOW - 11_000, until: NOW + 14_000 },
  meanwhile,
});

export const budget = (codeTokens: number): PanelResponses['budget'] => ({
  tokens: codeTokens + 2400,
  budget: 26_000,
  sections: Object.entries({
    ...{ instructions: 480, tools: 140, project: 60, rules: 240, code: codeTokens - 400, map: 400 },
    ...{ events: 1100, goal: 80, format: 300 },
  }).map(([name, tokens]) => ({ name, tokens })),
  files: [
    { path: 'src/dates/range.ts', lines: [[1, 84]], whole: true, why: 'Matches the task', tokens: 910 },
    {
      path: 'src/booking/availability.ts',
      lines: [[40, 96]],
      whole: false,
      why: 'Calls inRange',
      tokens: 1640,
    },
  ],
  ranked: [],
});

const offer = (id: string, label: string, detail: string) => ({
  label,
  detail,
  settings: { id, kind: 'openai' as const },
  picksModel: false,
});
const fact = (text: string, source: 'model' | 'user' | 'check', stale = false) => ({
  id: text,
  kind: 'fact' as const,
  text,
  source,
  date: '2026-01-12',
  files: {},
  stale,
});
const matching = (text: string, query: string) => text.toLowerCase().includes(query.toLowerCase());

export const ANSWERS: { [T in keyof PanelResponses]?: (request) => PanelResponses[T] } = {
  budget: () => budget(6400),
  offers: () => [
    offer('ollama', 'Ollama', 'Running on this machine'),
    offer('apifreellm', 'ApiFreeLLM', 'Free, with a key'),
    offer('openrouter', 'OpenRouter', 'Many free models, with a key'),
    offer('paste', 'Copy and paste', 'Any web chat, with no key'),
  ],
  mentions: ({ prefix }) =>
    [
      { insert: '@problems', kind: 'special' as const, detail: 'Errors and warnings' },
      { insert: '@src/dates/range.ts', kind: 'file' as const, detail: '' },
      { insert: '@src/dates/', kind: 'folder' as const, detail: '' },
      { insert: '@inRange', kind: 'symbol' as const, detail: 'src/dates/range.ts' },
    ].filter(({ insert }) => matching(insert, prefix)),
  history: ({ query }) =>
    [
      summary('Fix the date range check', { kind: 'idle', result: VERIFIED }, 4),
      summary(
        'Add CSV export to the bookings report, with a header row',
        { kind: 'paused', reason: 'Ceiling' },
        190,
      ),
      summary('Explain the pricing rules', { kind: 'idle', result: { ...VERIFIED, verified: false } }, 3000),
    ].filter(({ title }) => matching(title, query)),
  grants: () => [
    { key: 'a', class: 'command', subject: 'npm test', scope: 'project' },
    { key: 'b', class: 'write', subject: '*', scope: 'task' },
    { key: 'c', class: 'web', subject: 'docs.example.com', scope: 'project' },
  ],
  facts: ({ query }) => ({
    facts: [
      fact('Dates are stored in UTC and converted only for display.', 'user'),
      fact('npm test runs the whole suite in about 3 s.', 'check'),
      fact('src/dates/range.ts treats the end of a range as exclusive.', 'model', true),
    ].filter(({ text }) => matching(text, query)),
    conflicts: ['.freecode/memory/time-zones.md'],
  }),
};

const FILLERS = [
  (n: number) => user(`Message ${n}`),
  (n: number) =>
    reply(
      `Reply ${n} about \`src/dates/range.ts:14\`.\n\n- one\n- two\n\n\`\`\`ts\nconst day = days[${n}] ?? 'none';\n\`\`\``,
    ),
  () => item({ kind: 'changes', changeSetId: 'set', state: 'ok', files: FILES, problems: [] }),
  () => command(),
  () => result(),
];

/** Every fifth item, from the first, is the user's "Message N", N being its position. */
export const longChat = (length: number) => Array.from({ length }, (_, n) => FILLERS[n % FILLERS.length](n));

export const HELP = item({
  kind: 'notice',
  level: 'info',
  text: BUILT_IN_COMMANDS.map(({ name, description }) => `- \`/${name}\` ${description}`).join('\n'),
  offers: [],
});
