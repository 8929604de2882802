import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseReply } from '../../../src/llm/reply/parse';

const withoutReason = ({ reason: _reason, ...action }) => action;

describe('the model-labelled cases', () => {
  const rows = readFileSync(`${__dirname}/replies.jsonl`, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

  it.each(rows.map((row) => [row.id, row]))('%s', (_id, row) => {
    const { outcome, actions, status } = parseReply(row.reply);
    expect({ outcome, actions: actions.map(withoutReason), status: row.expect.status && status }).toEqual({
      ...row.expect,
      actions: row.expect.actions.map(withoutReason),
    });
  });
});
