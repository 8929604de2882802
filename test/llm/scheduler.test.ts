import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openProviderDatabase } from '../../src/storage/provider-database';
import { fakeClock } from '../support/clock';
import { tempFolder } from '../support/project';
import { against, completion, DAY, free, HOUR, json, KEY, setUp, textOf } from './harness';

const FREE = { kind: 'apifreellm', cooldownSeconds: 20 };
const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 2 });

describe('the cooldown', () => {
  it("is the reply's delay, else the setting, counted from the reply's end", async () => {
    const slow = (response) => {
      run.clock.advance(33_000);
      free('ok', 25)(response);
    };
    const run = await against(FREE, [slow, free(), free('ok', 0), free()]);
    const start = run.clock.now();
    for (let count = 0; count < 4; count++) await run.ask();
    expect(run.gaps()).toEqual([58_000, 20_000, 0]);
    expect(run.waits[1]).toEqual({
      kind: 'cooldown',
      providerId: 'p',
      since: start + 33_000,
      until: start + 58_000,
    });
  });

  it('can be zero', async () => {
    const { ask, gaps } = await against({ ...FREE, cooldownSeconds: 0 }, [free()], { clock: fakeClock() });
    await Promise.all([ask(), ask(), ask()]);
    expect(gaps()).toEqual([0, 0]);
  });

  it('outlasts a restart, and the key is not stored', async () => {
    const { ask, clock, home, providers, gaps } = await against(FREE, [free()]);
    await ask();
    await setUp([{ ...providers[0], id: 'renamed' }], { clock, home }).ask();
    expect(gaps()).toEqual([20_000]);
    expect(fs.readFileSync(path.join(home, 'providers.db')).includes(KEY)).toBe(false);
  });

  it('ends before the prompt is compiled, and is not spent if compiling fails', async () => {
    const { ask, clock, gaps } = await against(FREE, [free()]);
    const start = clock.now();
    await ask();
    const compile = async () => Promise.reject(new Error(`At ${clock.now() - start}`));
    await expect(ask('q', { compile })).rejects.toThrow('At 20000');
    const huge = await ask('q', { compile: async () => ({ prompt: 'q', tokens: 26_001 }) });
    expect(huge.failure.kind).toBe('too-large');
    await ask();
    expect(gaps()).toEqual([20_000]);
  });

  it('follows a request that was cancelled on its way', async () => {
    const stop = new AbortController();
    const { ask, gaps } = await against(FREE, [() => stop.abort(new Error('Stopped')), free()]);
    await expect(ask('q', { signal: stop.signal })).rejects.toThrow('Stopped');
    await ask();
    expect(gaps()).toEqual([20_000]);
  });

  it('follows a sender that was killed, which blocks no longer than that', async () => {
    const { ask, home, providers, requests, gaps } = await against(FREE, [() => {}, free()], {
      clock: fakeClock({ start: Date.now(), skipsUpTo: 1_000 }),
    });
    const script = path.join(__dirname, 'sender.ts');
    const child = spawn(process.execPath, ['--import', 'tsx', script, home, JSON.stringify(providers)], {
      env: { ...process.env, TEST_KEY: KEY },
    });
    onTestFinished(() => void child.kill());
    await vi.waitUntil(() => requests.length === 1, 50_000);
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(textOf(await ask())).toBe('ok');
    expect(gaps()).toEqual([20_000]);
  });

  it('starts when the lease of a stuck holder runs out', async () => {
    const { ask, home, providers, requests, gaps, clock } = await against(FREE, [() => {}, free()]);
    setUp(providers, { home, clock: fakeClock() })
      .ask()
      .catch(() => {});
    await until(() => requests.length === 1);
    clock.advance(230_000);
    await ask();
    expect(gaps()).toEqual([260_000]);
  });
});

describe('the line', () => {
  /** Two windows on one key, in the cooldown after a first request. */
  async function twoWindows() {
    const clock = fakeClock();
    const run = await against({ ...FREE, cooldownSeconds: 1 }, [free()], { clock, shared: true });
    const windows = [run, setUp(run.providers, { clock, home: run.home, shared: true })];
    await run.ask('first');
    let waiting = 0;
    return {
      ...run,
      order: () => run.requests.slice(1).map(({ body }) => body.message),
      async join(name, priority, window = 0) {
        let shown = false;
        waiting++;
        windows[window].ask(name, { priority, onWait: () => (shown = true) }).then(
          () => waiting--,
          () => {},
        );
        await until(() => shown);
        clock.advance(1);
      },
      async nextSlot() {
        const left = waiting - 1;
        await until(() => clock.sleeping() === waiting);
        clock.advance(1_000);
        await until(() => waiting === left);
      },
    };
  }

  it('goes by priority across windows, then by arrival', async () => {
    const { join, nextSlot, order, gaps } = await twoWindows();
    await join('a', () => 'background');
    await join('b', () => 'tool-result', 1);
    await join('c', () => 'tool-result');
    await join('d', () => 'user', 1);
    for (let slot = 0; slot < 4; slot++) await nextSlot();
    expect(order()).toEqual(['d', 'b', 'c', 'a']);
    expect(Math.min(...gaps())).toBe(1_000);
  });

  it('lets a waiting request rise when its user writes', async () => {
    const { join, nextSlot, order } = await twoWindows();
    let priority = 'background';
    await join('a', () => 'tool-result');
    await join('b', () => priority);
    priority = 'user';
    await nextSlot();
    expect(order()).toEqual(['b']);
  });

  it('starves nobody', async () => {
    const { join, nextSlot, order } = await twoWindows();
    await join('meek', () => 'continuation', 1);
    for (let slot = 0; slot < 5; slot++) {
      await join('urgent', () => 'user');
      await nextSlot();
    }
    expect(order()).toEqual(['urgent', 'urgent', 'urgent', 'urgent', 'meek']);
  });

  it('shows the place, and a cancelled request gives it up', async () => {
    const { ask, waits, clock, requests } = await against(FREE, [free()], { clock: fakeClock() });
    await ask('first');
    const stop = new AbortController();
    const cancelled = ask('cancelled', { signal: stop.signal });
    await until(() => clock.sleeping() === 1);
    const kept = ask('kept');
    await until(() => clock.sleeping() === 2);
    expect(waits.at(-1)).toEqual({ kind: 'queued', place: 2 });
    stop.abort(new Error('Stopped'));
    await expect(cancelled).rejects.toThrow('Stopped');
    await until(() => waits.at(-1).kind === 'cooldown');
    clock.advance(20_000);
    await kept;
    expect(requests.map(({ body }) => body.message)).toEqual(['first', 'kept']);
  });

  it('lets requests overlap where the service has no gap', async () => {
    const held = [];
    const { ask } = await against({ kind: 'openai' }, [(response) => held.push(response)], {
      clock: fakeClock(),
    });
    const outcomes = Promise.all([ask(), ask()]);
    await until(() => held.length === 2);
    held.forEach(completion());
    expect((await outcomes).map(textOf)).toEqual(['ok', 'ok']);
  });
});

describe('backoff', () => {
  const NO_GAP = { ...FREE, cooldownSeconds: 0 };

  it('grows with jitter, ends in an outage, and stays capped through ten failures', async () => {
    const { ask, gaps, profiles } = await against(NO_GAP, [json(503, { error: 'Down' })]);
    expect((await ask()).failure).toMatchObject({
      kind: 'outage',
      message: expect.stringMatching(/503: Down/),
    });
    await ask();
    expect(gaps()).toEqual([1_750, 3_500, 7_000, 14_000, 28_000, 52_500, 52_500, 52_500, 52_500]);
    expect(profiles).toHaveLength(10);
  });

  it('is ended by Retry now, except for what the server asked', async () => {
    const answers = [json(503, {}), json(429, { retryAfter: 30 }), free()];
    const { ask, scheduler, waits, clock, gaps } = await against(NO_GAP, answers, { clock: fakeClock() });
    const outcome = ask();
    for (const cause of ['503', '429']) {
      await until(() => waits.at(-1)?.cause?.includes(cause));
      await scheduler.retryNow();
    }
    expect((await scheduler.status())[0].readyAt).toBe(clock.now() + 30_000);
    clock.advance(30_000);
    await outcome;
    expect(gaps()).toEqual([0, 30_000]);
  });
});

describe('rates and quotas', () => {
  it('keeps to requests a minute', async () => {
    const { ask, gaps } = await against({ kind: 'openai', requestsPerMinute: 2 }, [completion()]);
    for (let count = 0; count < 4; count++) await ask();
    expect(gaps()).toEqual([0, 60_000, 0]);
  });

  it('fits prompt and reply into the tokens of a minute, and waits for the next', async () => {
    const { ask, gaps, profiles, requests } = await against({ kind: 'openai', tokensPerMinute: 8_000 }, [
      completion(),
    ]);
    await ask('q', { fills: true });
    await ask();
    expect(profiles[0].promptTokens + requests[0].body.max_tokens).toBe(7_700);
    expect(gaps()).toEqual([60_000]);
  });

  it('counts the day down, then waits for it and resumes unattended', async () => {
    const { ask, scheduler, clock, waits, gaps } = await against({ ...FREE, requestsPerDay: 2 }, [
      free('ok', 0),
    ]);
    const start = clock.now();
    await ask();
    expect(await scheduler.status()).toMatchObject([
      { usedToday: 1, leftToday: 1, profile: { hasDailyQuota: true } },
    ]);
    clock.advance(HOUR);
    await ask();
    const outcome = ask('q', { waitForQuota: true });
    await until(() => clock.sleeping() === 1);
    expect(waits.at(-1)).toMatchObject({ kind: 'quota', until: start + DAY });
    clock.advance(23 * HOUR);
    await outcome;
    expect(gaps()).toEqual([HOUR, 23 * HOUR]);
  });

  it("shows a preset's daily figure without enforcing it", async () => {
    const { ask, scheduler } = await against({ kind: 'openai', preset: 'gemini' }, [completion()]);
    expect(await scheduler.status()).toMatchObject([{ usedToday: 0, leftToday: 20 }]);
    for (let count = 0; count < 21; count++) expect(textOf(await ask())).toBe('ok');
    expect(await scheduler.status()).toMatchObject([{ usedToday: 21, leftToday: undefined }]);
  });

  it('forgets a spent quota when the user sets a new one', async () => {
    const { ask, providers } = await against(FREE, [json(429, { error: 'Daily limit reached' }), free()]);
    expect((await ask()).failure.kind).toBe('quota');
    providers[0].requestsPerDay = 1_000;
    expect(textOf(await ask())).toBe('ok');
  });
});

describe('what is learned', () => {
  it("shrinks the budget for a tokenizer that counts more, and not for a short prompt's template", async () => {
    const answers = [40, 32_500].map((prompt_tokens) => completion('ok', { usage: { prompt_tokens } }));
    const { ask, profiles } = await against({ kind: 'openai' }, answers);
    for (const fills of [false, true, false]) await ask('q', { fills });
    expect(profiles.map(({ promptTokens }) => promptTokens)).toEqual([26_000, 26_000, 20_800]);
  });

  it.each([
    [[1_010], 1_010],
    [[1_010, 300], 1_010],
    [[400], undefined],
    [[400, 390], 400],
    [[30, 30, 30], undefined],
  ])('takes replies cut at %j for a limit of %s', async (cuts, replyTokens) => {
    const { scheduler, clock } = await against(FREE, []);
    for (const tokens of cuts) await scheduler.noteCutOff('p', tokens);
    clock.advance(2 * DAY);
    expect((await scheduler.status())[0].profile.replyTokens).toBe(replyTokens);
  });

  it('drops a reply limit that a longer reply disproves', async () => {
    const { scheduler, ask } = await against(FREE, [free('word '.repeat(2_000))]);
    await scheduler.noteCutOff('p', 800);
    await ask();
    expect((await scheduler.status())[0].profile.replyTokens).toBeUndefined();
  });
});

describe('trouble with the shared table', () => {
  it('is survived when a record makes no sense', async () => {
    const { ask, home } = await against(FREE, [free()], { shared: true });
    await ask();
    const { slots } = openProviderDatabase(home);
    for (const key of (await slots.all()).keys()) await slots.update(key, () => ({ leases: 7, cuts: 'x' }));
    expect(textOf(await ask())).toBe('ok');
  });

  it('does not cost a reply that has arrived, and stops the next request', async () => {
    const { slots } = openProviderDatabase(tempFolder());
    const fillDisk = (response) => {
      slots.update = () => Promise.reject(new Error('the disk is full'));
      free()(response);
    };
    const { ask, requests } = await against(FREE, [fillDisk], { slots });
    expect(textOf(await ask())).toBe('ok');
    expect((await ask()).failure.message).toMatch(/disk is full/);
    expect(requests).toHaveLength(1);
  });
});
