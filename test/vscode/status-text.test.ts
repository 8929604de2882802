import { expect, test } from 'vitest';
import { asPlainText, newsSince, statusText } from '../../src/vscode/status-text';

test.each([
  ['cooldown', 19_200, '$(watch) Cooldown 20s'],
  ['cooldown', -500, '$(watch) Cooldown 0s'],
  ['backoff', 170_000, '$(warning) Backing off 3 min'],
  ['quota', 5 * 3_600_000, '$(circle-slash) Quota spent 5 h'],
])('the status bar counts down a %s of %d ms', (kind, until, text) => {
  expect(statusText({ kind: 'waiting', wait: { kind, until } }, 0)).toBe(text);
});

test('text in a notification makes no link', () => {
  expect(asPlainText('See [this](command:x) and [that](https://example.invalid)')).not.toMatch(/\]\(/);
});

test('news is told once, of every task but the one that is being watched', () => {
  const all = (activity) => ['watched', 'other'].map((id) => ({ id, activity }));
  const working = all({ kind: 'working' });
  const waiting = all({ kind: 'needs-you', what: 'approval' });
  const ended = all({ kind: 'idle', result: { reason: 'Verified' } });
  const told = (...args) => newsSince(...args).map(({ task }) => task.id);
  expect(told(working, waiting, 'watched')).toEqual(['other']);
  expect(told(working, ended)).toEqual(['watched', 'other']);
  expect(told(waiting, waiting)).toEqual([]);
  // After a reload.
  expect([told([], ended), told([], waiting, 'watched')]).toEqual([[], ['other']]);
});
