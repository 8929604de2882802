import fs from 'node:fs';
import { expect, test } from 'vitest';
import { applyEdit } from '../../src/edits/match';

// Model-written and model-labelled.
const rows = fs
  .readFileSync(`${__dirname}/edits.jsonl`, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(rows)('$id', (row) => {
  const { file, ...expected } = row.expect;
  expect(applyEdit(row.file, row.old, row.new, row.path)).toMatchObject(
    file === undefined ? expected : { ...expected, text: file },
  );
});
