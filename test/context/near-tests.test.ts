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

test("a caller's test comes before one that only shares the file's name", async () => {
  const { service } = await openProject({
    'app/utils/http.py': 'def disposition(name):\n    return name\n\ndef http_date(at):\n    return at\n',
    'app/response.py':
      'from app.utils.http import disposition\n\nclass Download:\n    def headers(self):\n        return disposition("a")\n\nclass Page:\n    pass\n',
    'tests/utils/test_http.py': 'from app.utils.http import disposition\n',
    'tests/decorators/test_http.py': 'from app.utils.http import http_date\n',
    'tests/test_pages.py': 'from app.response import Page\n',
    'tests/test_saving.py': 'from app.response import Download\n',
  });
  const ranked = await service.nearTests([{ path: 'app/utils/http.py', lines: [2] }]);
  expect(ranked.slice(0, 2).map(({ path }) => path)).toEqual([
    'tests/utils/test_http.py',
    'tests/test_saving.py',
  ]);
});

const nearTo = async (path, files) =>
  (await (await openProject(files)).service.nearTests([{ path, lines: [1] }])).map((test) => test.path);

test('a huge test file comes after a small one that says the same', async () => {
  const uses = 'from app.text import slugify\n';
  const files = {
    'app/text.py': 'def slugify(): pass\n',
    'tests/test_all.py': uses + 'x = 1\n'.repeat(50_000),
    'tests/test_few.py': uses,
  };
  expect(await nearTo('app/text.py', files)).toEqual(['tests/test_few.py', 'tests/test_all.py']);
});

test("requiring a package's folder leads to its main file", async () => {
  const files = {
    'package.json': '{ "main": "logger.js" }',
    'logger.js': "module.exports = require('./lib/tools');\n",
    'lib/tools.js': 'exports.level = 1;\n',
    'test/pretty.test.js': "require('../');\n",
    'test/other.test.js': "require('node:fs');\n",
  };
  expect(await nearTo('lib/tools.js', files)).toEqual(['test/pretty.test.js']);
});

test("Python's own modules are not taken for their namesakes inside a package", async () => {
  const files = {
    'app/__init__.py': '',
    'app/datetime.py': 'ZONE = 1\n',
    'tests/test_own.py': 'import app.datetime\n',
    'tests/test_standard.py': 'import datetime\n',
  };
  expect(await nearTo('app/datetime.py', files)).toEqual(['tests/test_own.py']);
});

test('a test in another language meets a function only if it names its file', async () => {
  const { service } = await openProject({
    'cache.lua': 'function clear()\n  return 1\nend\n',
    'tests/test_lru.py': 'cache.clear()\n',
    'tests/test_script.py': 'run("cache.lua", "clear")\n',
  });
  const ranked = await service.nearTests([{ path: 'cache.lua', lines: [2] }]);
  expect(ranked.filter(({ reaches }) => reaches.length > 0)).toMatchObject([
    { path: 'tests/test_script.py' },
  ]);
});
