import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { completion, delta, events, free, json, scripted, stream } from '../llm/harness';
import { providerToml } from '../support/cli';
import { BUG, done, edit, FIX, GOAL } from '../support/date-range';
import { sendJson, serve } from '../support/model-server';
import { writeFiles } from '../support/project';
import { command, create, NO_CHECKS, project, until } from './harness';

const texts = (cards) => cards.map(({ text }) => text).join('\n');

async function spentProvider() {
  const { url, close } = await serve((_request, response) =>
    sendJson(response, 429, {
      success: false,
      error: 'Community daily request limit (50 requests / 24h) exceeded.',
    }),
  );
  onTestFinished(close);
  return providerToml(url).replace('"free"', '"spent"');
}

it('says when a spent quota returns', async () => {
  const { ask, home } = await project({ replies: [], host: { attendance: 'nobody' } });
  writeFiles(home, { 'config.toml': await spentProvider() });
  expect((await ask(GOAL)).reason).toMatch(/daily quota.*Resume after .*\d/);
});

it('says once that another provider has taken over', async () => {
  const { ask, home, model, cards } = await project({ replies: [done()] });
  writeFiles(home, { 'config.toml': (await spentProvider()) + providerToml(model.endpoint) });
  await ask('What does it do?');
  await ask('And why?');
  expect(texts(cards('notice')).match(/Now answered by free/g)).toHaveLength(1);
  expect(cards('notice').at(-1)).toMatchObject({
    text: expect.stringMatching(/"spent" has spent its daily quota.*50 requests/),
    offers: ['try-again'],
  });
});

it('tries a quota whose end was a guess as soon as the user resumes', async () => {
  const { ask, take, home } = await project({ replies: [], host: { attendance: 'nobody' } });
  const { url } = await scripted([json(429, { error: 'Daily limit exceeded' }), free('It checks dates.')]);
  writeFiles(home, { 'config.toml': providerToml(url) });
  expect((await ask('What does it do?')).reason).toMatch(/is a guess/);
  expect((await take('resume')).reason).not.toMatch(/quota/);
});

it('learns no reply limit from a reply that FreeCode itself cut', async () => {
  const { ask, home, session } = await project({ replies: [] });
  const lines = Array.from({ length: 400 }, (_, line) => `line ${line}`).join(' ');
  const looping = `{"actions":[{"type":"create","file":"a","content":"${lines}${' again'.repeat(2_000)}`;
  const { url, requests } = await scripted([
    stream(events(delta({ content: looping }))),
    completion(JSON.stringify(done())),
  ]);
  const provider = `[[providers]]\nid = "p"\nkind = "openai"\nmodel = "m"\nendpoint = "${url}"\n`;
  writeFiles(home, { 'config.toml': provider });
  await ask('Write the file a.');
  await session.reload();
  expect(requests.length).toBeGreaterThan(1);
  expect(session.state().providers[0].profile.replyTokens).toBeUndefined();
});

it('sends a named model only to the provider that has it', async () => {
  const { session, home, model } = await project({ replies: [], host: { only: { model: 'second' } } });
  writeFiles(home, {
    'config.toml': (await spentProvider()) + providerToml(model.endpoint, 'model = "second"'),
  });
  await session.reload();
  expect(session.state().providers.map(({ profile }) => profile.id)).toEqual(['free']);
});

it('says that an MCP server could not start', async () => {
  const settings = `${NO_CHECKS}[mcpServers.gone]\ncommand = "node"\nargs = ["missing.js"]\n`;
  const { ask, cards } = await project({ replies: [done()], settings });
  await ask(GOAL);
  expect(await until(() => texts(cards('notice')))).toContain('The MCP server gone is not available');
});

it('says so again in the task, if the server failed while the first message was typed', async () => {
  const settings = `${NO_CHECKS}[mcpServers.gone]\ncommand = "node"\nargs = ["missing.js"]\n`;
  const { ask, cards, session } = await project({ replies: [done()], settings });
  await session.previewPrompt(GOAL);
  await until(() => texts(cards('notice')));
  await ask(GOAL);
  expect(texts(cards('notice')).match(/gone is not available/g)).toHaveLength(1);
});

it("keeps an MCP tool's result for later prompts", async () => {
  const server = JSON.stringify(path.resolve('test/tools/fixtures/many-tools.mjs'));
  const { ask, answer, task, prompts } = await project({
    settings: `${NO_CHECKS}[mcpServers.many]\ncommand = "node"\nargs = [${server}]\n`,
    replies: [
      'TOOL: many.get_user {}\nSTATUS: continue\n',
      'READ: package.json\nSTATUS: continue\n',
      done(),
      done(),
    ],
  });
  await ask('Who is the user?');
  if (task().approval) await answer();
  await ask('And what is their name?');
  expect(prompts.map((prompt) => /ran in \d+/.test(prompt))).toEqual([false, true, true, true]);
});

it('shows in a dry run which command would be denied', async () => {
  const { ask, cards } = await project({
    mode: 'plan',
    replies: [done(command('echo a'), command('git push'))],
  });
  await ask(GOAL);
  expect(cards('command').map(({ state }) => state)).toEqual(['skipped', 'denied']);
});

it('does not hold a denied file for the next change set', async () => {
  const first = done(create('.freecode/config.toml'), edit('no such text', ''));
  const { ask, prompts } = await project({ replies: [first, done(edit(BUG, FIX))] });
  expect(await ask(GOAL)).toMatchObject({ verified: true });
  expect(prompts).toHaveLength(2);
});

it('remembers a fact about a file as the same reply left it', async () => {
  const reply = {
    ...done(edit(BUG, FIX)),
    context_update: { facts: ['Ranges in src/range.js are inclusive.'] },
  };
  const { ask, session } = await project({ replies: [reply], settings: NO_CHECKS });
  await ask(GOAL);
  expect((await session.facts('inclusive')).facts).toMatchObject([{ source: 'model', stale: false }]);
});

it.each([
  [429, 'Quota exceeded, limit: 0', /Choose another model/, ['choose-model']],
  [402, 'Insufficient balance', /choose another model/, ['choose-model']],
  [410, 'Gone', /Choose another provider/, ['choose-provider']],
  [308, 'Moved', /Set endpoint/, ['open-settings']],
  [407, 'Who are you?', /HTTPS_PROXY/, []],
])('offers the button that the advice for HTTP %i names', async (status, message, advice, mends) => {
  const { ask, home, cards } = await project({ replies: [], settings: NO_CHECKS });
  const { url } = await scripted([json(status, { error: { message } })]);
  writeFiles(home, {
    'config.toml': `[[providers]]\nid = "p"\nkind = "openai"\nmodel = "m"\nendpoint = "${url}"\n`,
  });
  await ask('What does it do?');
  expect(cards('notice').at(-1)).toMatchObject({
    text: expect.stringMatching(advice),
    offers: [...mends, 'resume'],
  });
});
