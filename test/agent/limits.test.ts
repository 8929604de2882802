import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { describe, expect, it, onTestFinished } from 'vitest';
import { command, create, goOn, NO_CHECKS, project, read, step } from '../app/harness';
import { providerToml } from '../support/cli';
import { done, edit, GOAL } from '../support/date-range';
import { sendJson, serve, startModelServer } from '../support/model-server';
import { writeFiles } from '../support/project';

const miss = (old = 'no such text anywhere') => done(edit(old, 'other'));
const paused = (reason) => ({ kind: 'paused', reason: expect.stringContaining(reason) });

describe('a task', () => {
  it('pauses at its ceiling, which resuming and a message each renew', async () => {
    const { ask, take, prompts } = await project({
      settings: `${NO_CHECKS}[ceilings]\nrequests = 2`,
      replies: [() => goOn(create(`${prompts.length}.txt`))],
    });
    expect([await ask(GOAL), prompts.length]).toEqual([paused('ceiling of 2 requests'), 2]);
    expect([await take('resume'), prompts.length]).toEqual([paused('ceiling'), 4]);
    expect(prompts[2]).toContain('2.txt were written');
    expect([await ask('Go on.'), prompts.length]).toEqual([paused('ceiling'), 6]);
  });

  it('sends nothing that would pass its token ceiling', async () => {
    const { ask, prompts } = await project({
      settings: `${NO_CHECKS}[ceilings]\ntokens = 100`,
      replies: [done()],
    });
    expect([await ask(GOAL), prompts.length]).toEqual([paused('100 tokens'), 0]);
  });

  it('changes its prompt after the same failure twice, and pauses after three', async () => {
    const { ask, prompts } = await project({ settings: NO_CHECKS, replies: [miss()] });
    expect(await ask(GOAL)).toEqual(paused('same failure happened three times'));
    expect(prompts.map((prompt) => prompt.includes('different approach'))).toEqual([false, false, true]);
  });

  it('pauses after three requests that bring nothing new', async () => {
    const { ask, prompts } = await project({ settings: NO_CHECKS, replies: [goOn(read('src/price.js'))] });
    expect([await ask(GOAL), prompts.length]).toEqual([paused('nothing new'), 4]);
  });

  it('goes to the reasoning provider after it has failed twice', async () => {
    const reasoner = await startModelServer({ delaySeconds: 0, answer: () => done() });
    onTestFinished(reasoner.close);
    const second = providerToml(reasoner.endpoint, 'role = "reasoning"').replace('"free"', '"deep"');
    const { ask, prompts } = await project({ settings: second + NO_CHECKS, replies: [miss()] });
    expect(await ask(GOAL)).toMatchObject({ status: 'done' });
    expect([prompts.length, reasoner.prompts.length]).toEqual([2, 1]);
  });

  it('repeats no action and forgets no result after a 429', async () => {
    const prompts = [];
    const replies = [goOn(step('a')), undefined, done(step('b'))];
    const server = await serve((_, response, body) => {
      const reply = replies[prompts.push(JSON.parse(body).message) - 1];
      if (reply) sendJson(response, 200, { success: true, response: JSON.stringify(reply) });
      else sendJson(response, 429, { success: false, error: 'Rate limit exceeded', retryAfter: 1 });
    });
    onTestFinished(server.close);
    const { ask, ran, home, task } = await project({ replies: [] });
    writeFiles(home, { 'config.toml': providerToml(server.url, NO_CHECKS) });
    expect(await ask('Run both.')).toMatchObject({ status: 'done' });
    expect([ran(), task().spend.requests]).toEqual([['a', 'b'], 2]);
    expect(prompts[2]).toContain('output of a');
  });

  it('is within budget at request 50, with every instruction and the shell in each prompt', async () => {
    const rules = Array.from(
      { length: 10 },
      (_, index) => `Rule ${index}: never touch the folder vault${index}.`,
    );
    const page = (index) =>
      Array.from({ length: 150 }, (_, line) => `entry ${line} of page ${index}`).join('\n');
    const { ask, prompts, session } = await project({
      settings: `promptTokens = 4000\nrequestsPerDay = 1000\n${NO_CHECKS}`,
      files: Object.fromEntries(
        Array.from({ length: 50 }, (_, index) => [`pages/${index + 1}.txt`, page(index)]),
      ),
      replies: [
        () => {
          const message = `Report ${prompts.length}. ${'Much was read. '.repeat(60)}`;
          return prompts.length % 5 === 0
            ? { status: 'done', message }
            : { ...goOn(read(`pages/${prompts.length}.txt`)), message };
        },
      ],
    });
    for (const rule of rules) await ask(rule);
    expect(prompts).toHaveLength(50);
    expect(Math.max(...prompts.map((prompt) => countTokens(prompt)))).toBeLessThanOrEqual(4000);
    for (const rule of rules) expect(prompts[49]).toContain(rule);
    for (const prompt of prompts) expect(prompt).toContain(`Shell: ${session.commands.shell.label}.`);
  }, 300_000);

  it('gets a marked excerpt of a 5 MB line and of a 5 MB output', async () => {
    const { ask, prompts } = await project({
      settings: `promptTokens = 6000\n${NO_CHECKS}`,
      files: {
        'dump.txt': `first words ${'lorem ipsum '.repeat(440_000)}`,
        'loud.js': "for (let i = 0; i < 300000; i++) process.stdout.write('row number ' + i + '\\n');",
      },
      replies: [goOn(read('dump.txt'), command('node loud.js')), done()],
    });
    expect(await ask('Look at the dump.')).toMatchObject({ status: 'done' });
    expect(countTokens(prompts[1])).toBeLessThanOrEqual(6000);
    expect(prompts[1]).toMatch(
      /first words[\s\S]*(cut|left out)[\s\S]*row number 299999[\s\S]*Look at the dump\./,
    );
  }, 180_000);

  it('fails once, locally, when its prompt cannot fit', async () => {
    const { ask, prompts } = await project({
      settings: `promptTokens = 200\n${NO_CHECKS}`,
      replies: [done()],
    });
    expect([await ask(GOAL), prompts.length]).toEqual([paused('200'), 0]);
  });
});
