import { expect, test } from 'vitest';
import { sketchOf } from '../../webview/chat/sketch';

const MESSAGE = 'Fixed "it".\nSee é.';
const JSON_REPLY = JSON.stringify({
  actions: [
    { type: 'edit', file: 'src/a.ts', old: '{ "message": "no" }', new: 'b\\' },
    { command: 'npm test', type: 'command' },
  ],
  status: 'done',
  message: MESSAGE,
  plan: [{ step: 'Fix', state: 'done' }],
}).replace('é', '\\u00e9');
const BLOCKS_REPLY = `EDIT: src/a.ts
<<<<<<< SEARCH
DELETE: no
=======
b
>>>>>>> REPLACE
RUN: npm test
STATUS: done
MESSAGE: ${MESSAGE}
PLAN: [done] Fix`;

test.each([
  ['JSON', JSON_REPLY],
  ['fenced JSON after a remark', `Here it is:\n\`\`\`json\n${JSON_REPLY}\n\`\`\``],
  ['blocks', BLOCKS_REPLY],
])('a reply in %s shows its steps and its message, and never its syntax', (_name, reply) => {
  const { steps, message } = sketchOf(reply);
  expect([steps, message.trim()]).toEqual([['Edit src/a.ts', 'Run npm test'], MESSAGE]);
  for (let end = 0; end < reply.length; end++) {
    const sketch = sketchOf(reply.slice(0, end));
    expect([sketch.message, ...sketch.steps].join()).not.toMatch(/[{\\<]|\bno\b/);
  }
});

test('prose stays as it is, with any code in it', () => {
  const message = 'Set this:\n```json\n{ "name": "a" }\n```\nThen READ: the docs.';
  expect(sketchOf(message)).toEqual({ message, steps: [] });
});
