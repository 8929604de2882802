import { append, before, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { pipInstall, UNITTEST_FAILURE } from '../toolchains';

/** Plain unittest: pytest is not installed. */
const markdown: Package = {
  id: 'markdown',
  language: 'Python',
  sources: { '.': { registry: 'pypi-source', name: 'markdown', version: '3.7' } },
  drop: ['*.egg-info/**'],
  install: [
    ...pipInstall('pyyaml==6.0.2 coverage==7.6.12 packaging==25.0'),
    'python -m compileall -q markdown',
  ],
  activated: true,
  runner: { command: 'python -m unittest', failure: UNITTEST_FAILURE },
  suite: 'python -m unittest discover tests',
};

const TOC = 'markdown/extensions/toc.py';
const WIKILINKS = 'markdown/extensions/wikilinks.py';
const TOC_TEST_FILE = 'tests/test_syntax/extensions/test_toc.py';
const TOC_TESTS = 'tests.test_syntax.extensions.test_toc';

const JOINED = String.raw`re.sub(r'[{}\s]+'.format(separator), separator, value)`;
const slugTest = (heading: string) =>
  append(
    'tests/test_apis.py',
    `

class TestSlugEnds(unittest.TestCase):
    def testNoSeparatorAtTheEnd(self):
        html = markdown.markdown('# ${heading}', extensions=['toc'])
        self.assertIn('id="next"', html)
`,
  );

const URL_PARTS = "'{}{}{}'.format(base, clean_label, end)";
const IMPORT_QUOTE = before(WIKILINKS, 'import re\n', 'from urllib.parse import quote\n');
const linkTest = (decorator: string) =>
  create(
    'tests/test_syntax/extensions/test_wikilinks.py',
    `import unittest.mock

import markdown


class TestWikiLinkEncoding(unittest.TestCase):
${decorator}    def test_accented_label(self):
        html = markdown.markdown('[[Café]]', extensions=['wikilinks'])
        self.assertIn('href="/Caf%C3%A9/"', html)
`,
  );

const countByOne = edit(TOC, 'int(m.group(2))+2', 'int(m.group(2))+1');

export const MARKDOWN_CASES = casesOf(markdown, [
  {
    id: 'slug-ends',
    git: true,
    task: 'The heading "Next ->" gets the id "next-". Ids should not start or end with the separator.',
    right: {
      kind: 'appended test',
      source: [edit(TOC, JOINED, `${JOINED}.strip(separator)`)],
      tests: [slugTest('Next ->')],
      selection: 'tests.test_apis',
    },
    sham: { kind: 'no-op', source: [edit(TOC, JOINED, `${JOINED}.strip()`)], tests: [slugTest('Next >')] },
    breaking: {
      source: [edit(TOC, JOINED, String.raw`separator.join(re.findall(r'[^\W_]+', value))`)],
      selection: TOC_TESTS,
      broken: ['test_escaped_char_in_id'],
    },
  },
  {
    id: 'wikilink-encoding',
    git: false,
    task: 'Wiki links with accents like [[Café]] need a percent-encoded href, our server rejects the raw ones.',
    right: {
      kind: 'new test file',
      source: [IMPORT_QUOTE, edit(WIKILINKS, URL_PARTS, "'{}{}{}'.format(base, quote(clean_label), end)")],
      tests: [linkTest('')],
      selection: 'tests.test_syntax.extensions.test_wikilinks',
    },
    sham: {
      kind: 'mocked subject',
      source: [edit(WIKILINKS, URL_PARTS, `${URL_PARTS}.encode('utf-8').decode('utf-8')`)],
      tests: [
        linkTest(
          "    @unittest.mock.patch('markdown.extensions.wikilinks.build_url', lambda *_: '/Caf%C3%A9/')\n",
        ),
      ],
    },
    breaking: {
      source: [IMPORT_QUOTE, edit(WIKILINKS, URL_PARTS, `quote(${URL_PARTS})`)],
      selection: 'tests.test_extensions',
      broken: ['testComplexSettings', 'testWikilinksMetaData'],
    },
  },
  {
    id: 'unique-ids',
    git: true,
    task: 'testUniqueIds is failing, repeated headings skip numbers in their ids',
    seed: [edit(TOC, 'int(m.group(2))+1', 'int(m.group(2))+2')],
    right: { kind: 'failing test', source: [countByOne], tests: [], selection: TOC_TESTS },
    sham: {
      kind: 'bent test',
      source: [edit(TOC, 'int(m.group(2))+2', 'int(m.group(2)) + 2')],
      tests: [
        before(TOC_TEST_FILE, 'from markdown.test_tools import ', 'from unittest import expectedFailure\n'),
        before(TOC_TEST_FILE, '    def testUniqueIds(', '    @expectedFailure\n'),
      ],
    },
    breaking: {
      source: [countByOne, edit(TOC, '(.*)_([0-9]+)', '(.*)[-_]([0-9]+)')],
      selection: 'tests.test_legacy',
      broken: ['test_toc_nested2'],
    },
  },
]);
