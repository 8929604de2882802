import { needsApproval } from '../../src/domain/phrases';
import { NO_BROWSER } from '../../src/verify/page/wording';
import { during, item, reply, result, standing, user } from './samples';

const GOAL = 'The tip is wrong. Fix it.';
const FILE = { path: 'src/tip.js', kind: 'edit' as const, added: 1, removed: 1, flags: [] };
const EDIT = { id: 'edit', kind: 'file', reason: 'Edits need approval.', file: FILE };
const SERVER = {
  ...{ id: 'server', kind: 'command', command: 'npm run dev', isCheck: true },
  ...{ reason: needsApproval('npm run dev'), purpose: 'To load the app in a browser' },
};
const SCRIPT = {
  ...{ id: 'script', kind: 'other', role: 'act', detail: '', reason: SERVER.reason },
  title: 'Page: fill Bill = 50, click Calculate, expect Tip: 7.50 (starts npm run dev)',
};
const asked = [user(GOAL), reply('The bill was divided by the rate. It is now multiplied.')];

const approving = (title: string, items, chat = asked) => ({
  state: during(
    { kind: 'needs-you', what: 'approval' },
    { approval: { id: 'page', title, items, grantable: true } },
  ),
  chat,
  shows: title,
});

function unverified(chat, headline: string, line) {
  const ending = { status: 'done', verified: false, proof: 'none', reason: headline } as const;
  return {
    state: during({ kind: 'idle', result: ending }, { changes: standing() }),
    chat: [...chat, result({ result: { ...ending, evidence: { headline, lines: [line] } }, files: [FILE] })],
    shows: 'Done, not verified',
  };
}

const PAGE = item({
  kind: 'tool',
  title: 'Add the page to the request',
  state: 'ok',
  detail: "Errors:\nTypeError: Cannot read properties of null (reading 'value')\n  at src/tip.js:12",
  places: [],
});

export const PAGE_SCENES = {
  'page-script': approving('Review the changes', [EDIT, SCRIPT, SERVER]),
  'page-server': approving('Review the changes', [EDIT, SERVER]),
  'page-start': approving(
    'Start the app, so that the request has its page?',
    [SERVER],
    [user('Why is the total missing? @page')],
  ),
  'page-errors': unverified(
    [user('Why is the total missing? @page'), PAGE],
    'Not verified: these fail since the change: ReferenceError: total is not defined.',
    { kind: 'doubt', text: 'Loaded / from http://localhost:5173 in a browser: it has errors.' },
  ),
  'page-no-browser': unverified(
    asked,
    'Not verified: the page did not show that the change works, and no other check exists.',
    { kind: 'left-out', text: `The page was not loaded: ${NO_BROWSER}` },
  ),
};
