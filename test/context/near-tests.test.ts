import { expect, test } from 'vitest';
import { openProject } from './support';

test('tests are ranked by how surely they meet the changed code', async () => {
  const { service } = await openProject({
    'app/text.py': 'def slugify(value):\n    return value\n\ndef shorten(value):\n    return value\n',
    'app/filters.py': 'from app.text import slugify\n\ndef slug_filter(value):\n    return slugify(value)\n',
    'app/admin.py': 'from app.text import shorten\n',
    'tests/test_text.py': 'from app.text import slugify\n',
    'tests/test_filters.py': 'from app.filters import slug_filter\n',
    'tests/test_admin.py': 'from app import admin\n',
    'tests/test_mail.py': 'import smtplib\n',
  });
  const ranked = await service.nearTests([{ path: 'app/text.py', lines: [2] }]);
  expect(ranked.map(({ path }) => path)).toEqual([
    'tests/test_text.py',
    'tests/test_filters.py',
    'tests/test_admin.py',
  ]);
});
