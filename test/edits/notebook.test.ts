import { expect, test } from 'vitest';
import { readableText } from '../../src/domain/notebook';

test("a cell's source is one text or a list of lines", () => {
  const cells = [
    { cell_type: 'markdown', source: '# Totals' },
    { cell_type: 'code', source: ['a = 1\r\n', 'a'] },
  ];
  expect(readableText('a.ipynb', `\uFEFF${JSON.stringify({ cells })}`)).toBe(
    '# %% [markdown] cell 1\n# Totals\n# %% cell 2\na = 1\na\n',
  );
});

test.each([
  '{"cells": [',
  'null',
  '{"cells": {}}',
  '{"cells": [null]}',
  '{"cells": [{"source": "a"}]}',
  '{"cells": [{"cell_type": "code"}]}',
  '{"cells": [{"cell_type": "code", "source": [1]}]}',
])('%s is no notebook, and is read as it is', (text) => {
  expect(readableText('a.ipynb', text)).toBe(text);
});
