import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createTracer } from '../../src/platform/tracing';
import { silentLog } from '../support/log';
import { readText, tempFolder } from '../support/project';

const mask = async (text) => text.replaceAll('planted', '•');

async function receiver(status = 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, body: await json(request) });
    response.writeHead(status, { connection: 'close' }).end('{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { requests, endpoint: `http://127.0.0.1:${server.address().port}` };
}

/** Leaves the task's span open, as when a window closes in the middle of a task. */
async function traceTask(settings) {
  const warnings = [];
  const log = { ...silentLog, warn: (message) => warnings.push(message) };
  const tracer = await createTracer({ includePrompts: false, ...settings }, mask, log);
  const task = tracer.start('invoke_agent FreeCode', { absent: undefined });
  const chat = task.child('chat small', 'client', { 'gen_ai.input.messages': 'a planted prompt' });
  chat.set({ 'gen_ai.usage.input_tokens': 12 });
  chat.end();
  task.child('execute_tool planted', 'internal', { notes: ['planted'] }).end('denied');
  await tracer.dispose();
  return warnings;
}

test('spans reach an OTLP receiver as one trace, with no prompt and no secret', async () => {
  const { requests, endpoint } = await receiver();
  expect(await traceTask({ endpoint })).toEqual([]);
  expect(requests.map(({ url }) => url)).toEqual(['/v1/traces']);
  const [chat, tool, task] = requests[0].body.resourceSpans[0].scopeSpans[0].spans;
  const inTask = { traceId: task.traceId, parentSpanId: task.spanId };
  expect(chat).toMatchObject({
    ...inTask,
    name: 'chat small',
    kind: 3,
    attributes: [{ key: 'gen_ai.usage.input_tokens', value: { intValue: 12 } }],
  });
  expect(tool).toMatchObject({ ...inTask, name: 'execute_tool •', status: { code: 2 } });
  expect(JSON.stringify(requests)).not.toMatch(/planted|prompt/);
});

test('a file gets one line for each span, with masked prompts when asked', async () => {
  const folder = tempFolder();
  await traceTask({ file: path.join(folder, 'new', 'spans.jsonl'), includePrompts: true });
  const spans = readText(folder, 'new/spans.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(spans).toMatchObject([
    { kind: 'CLIENT', attributes: { 'gen_ai.input.messages': 'a • prompt' } },
    { status: 'ERROR', attributes: { 'error.type': 'denied', notes: ['•'] } },
    { name: 'invoke_agent FreeCode', attributes: { 'error.type': 'cancelled' } },
  ]);
  expect(Math.abs(Date.parse(spans[0].start) + spans[0].milliseconds - Date.now())).toBeLessThan(600_000);
});

test('a receiver that refuses and a file that cannot be written are only warnings', async () => {
  const { endpoint } = await receiver(400);
  const warnings = await traceTask({ endpoint, file: tempFolder() });
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining('could not be sent')));
});

test('when off, no text is even looked at', async () => {
  const tracer = await createTracer({ includePrompts: true }, () => expect.unreachable());
  tracer.start('task', { text: 'a' }).child('tool', 'internal', {}).end();
  expect(await tracer.dispose()).toBeUndefined();
});
