import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Bridge } from '../../src/vscode/panel/bridge';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const item = (id) => ({ kind: 'user', id: String(id), text: 'Hello', at: 0 });

function connect(chat = []) {
  const host = { state: { kind: 'starting' }, chat, answer: vi.fn() };
  const posted = [];
  const source = { state: () => host.state, chat: () => host.chat, draft: () => 'Half', answer: host.answer };
  const bridge = new Bridge(source, (message) => posted.push(message));
  const ask = async (request) => {
    await bridge.receive({ requestId: 1, request });
    return posted.splice(0);
  };
  return { host, bridge, posted, ask };
}

test('a page that has loaded gets the state, the end of the chat, its draft, and what was held for it', async () => {
  const { bridge, posted, ask } = connect(Array.from({ length: 5_000 }, (_, id) => item(id)));
  bridge.send({ type: 'reveal', what: 'history' });
  expect(posted).toEqual([]);
  const messages = await ask({ type: 'ready' });
  expect(messages.map(({ type }) => type)).toEqual(['state', 'chatReset', 'draft', 'reveal', 'response']);
  expect([messages[1].page.start, messages[1].page.items.length]).toEqual([4_900, 100]);
  const [{ value }] = await ask({ type: 'chatPage', end: 30 });
  expect([value.start, value.items.length]).toEqual([0, 30]);
});

test('a burst of changes is one update, and no change is none', async () => {
  const { host, bridge, posted, ask } = connect();
  await ask({ type: 'ready' });
  for (const message of ['a', 'b', 'c']) {
    host.state = { kind: 'broken', message };
    bridge.stateChanged();
  }
  vi.runAllTimers();
  bridge.stateChanged();
  vi.runAllTimers();
  expect(posted).toEqual([{ type: 'state', state: { kind: 'broken', message: 'c' } }]);
});

test("another task's items stay out, and switching tasks replaces the chat", async () => {
  const { host, bridge, posted, ask } = connect([item(0)]);
  await ask({ type: 'ready' });
  bridge.itemChanged(item(0));
  bridge.itemChanged(host.chat[0]);
  host.chat = [item(1)];
  bridge.itemChanged(host.chat[0]);
  expect(posted).toEqual([
    { type: 'chatItem', position: 0, item: item(0) },
    { type: 'chatReset', page: { start: 0, items: [item(1)] } },
  ]);
});

test('a malformed request is refused before it reaches the editor, and a failure is answered', async () => {
  const { host, bridge, ask } = connect();
  await bridge.receive(null);
  for (const request of [{ type: 'run' }, { type: 'openLink', url: 'command:workbench.action.quit' }]) {
    expect(await ask(request)).toEqual([
      { type: 'response', requestId: 1, error: expect.stringContaining('malformed') },
    ]);
  }
  expect(host.answer).not.toHaveBeenCalled();
  host.answer.mockRejectedValue(new Error('Open a folder first.'));
  expect(await ask({ type: 'stop' })).toEqual([
    { type: 'response', requestId: 1, error: 'Open a folder first.' },
  ]);
});
