import { append, before, create } from '../edits';
import type { Task } from '../task';
import { npmApp, venv } from './steps';

const RENDER_TEST = `import assert from 'node:assert/strict';
import test from 'node:test';
import { renderPage } from '../src/render.js';
`;

const marked: Task = {
  id: 'dependency-marked',
  language: 'javascript',
  messages: [
    'We upgraded marked from 4 to 15 and now the handbook does not build. Can you get it working on the new version? The pages should come out the same as before.',
  ],
  project: {
    prepare: [
      ...npmApp({
        name: 'handbook',
        scripts: { build: 'node src/build.js', test: 'node --test' },
        dependencies: { marked: '15.0.7' },
      }),
      append('.gitignore', 'site\n'),
      create(
        'src/render.js',
        `import { marked } from 'marked';

export function renderPage(markdown) {
  const contents = [];
  const renderer = new marked.Renderer();

  renderer.heading = (text, level, raw, slugger) => {
    const id = slugger.slug(raw);
    if (level === 2) contents.push({ id, title: raw });
    return \`<h\${level} id="\${id}">\${text}</h\${level}>\\n\`;
  };

  renderer.link = (href, title, text) => {
    const tip = title ? \` title="\${title}"\` : '';
    if (/^https?:/.test(href)) return \`<a href="\${href}"\${tip} rel="noopener">\${text}</a>\`;
    return \`<a href="\${href.replace(/\\.md(#|$)/, '.html$1')}"\${tip}>\${text}</a>\`;
  };

  renderer.table = (header, body) =>
    \`<div class="scroll"><table><thead>\${header}</thead><tbody>\${body}</tbody></table></div>\\n\`;

  const html = marked.parse(markdown, { renderer, langPrefix: 'code-' });
  return { html, contents };
}
`,
      ),
      create(
        'src/build.js',
        `import fs from 'node:fs';
import { renderPage } from './render.js';

fs.mkdirSync('site', { recursive: true });
for (const name of fs.readdirSync('pages')) {
  const { html, contents } = renderPage(fs.readFileSync(\`pages/\${name}\`, 'utf8'));
  const menu = contents.map(({ id, title }) => \`<a href="#\${id}">\${title}</a>\`).join('');
  fs.writeFileSync(\`site/\${name.replace(/md$/, 'html')}\`, \`<nav>\${menu}</nav>\\n\${html}\`);
}
`,
      ),
      create(
        'pages/index.md',
        `# Handbook

Jump to [the **Linux** setup](index.md#setup-1) or [what's next](#whats-next).

## Setup

\`\`\`sh
brew bundle
\`\`\`

## Setup

| Tool | Version |
| --- | --: |
| *node* | 20 |

## What's *next*?

Read [the style guide](https://example.com/style "Style").
`,
      ),
      create(
        'test/render.test.js',
        `${RENDER_TEST}
test('a section gets an id and a place in the contents', () => {
  assert.deepEqual(renderPage('## First day'), {
    html: '<h2 id="first-day">First day</h2>\\n',
    contents: [{ id: 'first-day', title: 'First day' }],
  });
});
`,
      ),
    ],
  },
  fix: [
    create(
      'src/render.js',
      `import { marked, Renderer } from 'marked';

export function renderPage(markdown) {
  const contents = [];
  const seen = new Map();
  const renderer = new Renderer();

  renderer.heading = function ({ tokens, depth }) {
    const title = plainText(tokens);
    const slug = title.toLowerCase().replace(/[^\\w\\s-]/g, '').replace(/\\s/g, '-');
    const times = seen.get(slug) ?? 0;
    seen.set(slug, times + 1);
    const id = times ? \`\${slug}-\${times}\` : slug;
    if (depth === 2) contents.push({ id, title });
    return \`<h\${depth} id="\${id}">\${this.parser.parseInline(tokens)}</h\${depth}>\\n\`;
  };

  renderer.link = function ({ href, title, tokens }) {
    const text = this.parser.parseInline(tokens);
    const tip = title ? \` title="\${title}"\` : '';
    if (/^https?:/.test(href)) return \`<a href="\${href}"\${tip} rel="noopener">\${text}</a>\`;
    return \`<a href="\${href.replace(/\\.md(#|$)/, '.html$1')}"\${tip}>\${text}</a>\`;
  };

  renderer.table = function (token) {
    return \`<div class="scroll">\${Renderer.prototype.table.call(this, token)}</div>\\n\`;
  };

  renderer.code = function (token) {
    return Renderer.prototype.code.call(this, token).replace('class="language-', 'class="code-');
  };

  return { html: marked.parse(markdown, { renderer }), contents };
}

const plainText = (tokens) => tokens.map((it) => (it.tokens ? plainText(it.tokens) : it.text)).join('');
`,
    ),
  ],
  test: [
    create(
      'test/upgrade.test.js',
      `${RENDER_TEST}
const htmlOf = (markdown) => renderPage(markdown).html.replaceAll('\\n', '');

test('headings keep their markup, and the contents are plain', () => {
  assert.equal(htmlOf('## The *first* day'), '<h2 id="the-first-day">The <em>first</em> day</h2>');
  assert.deepEqual(renderPage('## The *first* day').contents, [{ id: 'the-first-day', title: 'The first day' }]);
});

test('ids are as before, on each page anew', () => {
  for (const _ of [1, 2]) {
    const ids = renderPage("## Setup\\n## Setup\\n## What's next?").contents.map(({ id }) => id);
    assert.deepEqual(ids, ['setup', 'setup-1', 'whats-next']);
  }
});

test('links', () => {
  assert.equal(htmlOf('[a **b**](x.md#y)'), '<p><a href="x.html#y">a <strong>b</strong></a></p>');
  assert.equal(
    htmlOf('[a](https://example.com/x.md "Tip")'),
    '<p><a href="https://example.com/x.md" title="Tip" rel="noopener">a</a></p>',
  );
});

test('tables', () => {
  assert.equal(
    htmlOf('| A | B |\\n| --- | --: |\\n| *c* | d |'),
    '<div class="scroll"><table><thead><tr><th>A</th><th align="right">B</th></tr></thead>' +
      '<tbody><tr><td><em>c</em></td><td align="right">d</td></tr></tbody></table></div>',
  );
});

test('code', () => {
  assert.equal(htmlOf('~~~sh\\na < b\\n~~~'), '<pre><code class="code-sh">a &lt; b</code></pre>');
});
`,
    ),
  ],
  commands: [
    'node --test test/upgrade.test.js',
    'node --test test/render.test.js && node src/build.js',
    `grep -q '"version": "15\\.' node_modules/marked/package.json`,
  ],
};

const REMINDERS = 'nudge/reminders.py';

const whenever: Task = {
  id: 'dependency-whenever',
  language: 'python',
  frozen: true,
  messages: [
    `Add upcoming(reminder, after, count) to ${REMINDERS}. It should return the next \`count\` times the reminder fires, strictly later than \`after\`. \`after\` and the results are UTC strings like "2025-03-01T08:30:00Z". Use the whenever library (already installed) rather than datetime/zoneinfo, we keep getting DST wrong with those. If the clocks skip the reminder's time, there is no reminder that day; if the time happens twice, fire only the second time.`,
  ],
  project: {
    prepare: [
      create('requirements.txt', 'whenever==0.8.8\ntzdata==2025.2\n'),
      venv('-r requirements.txt'),
      create('pytest.ini', '[pytest]\npythonpath = .\n'),
      create('nudge/__init__.py', ''),
      create(
        REMINDERS,
        `from dataclasses import dataclass

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@dataclass(frozen=True)
class Reminder:
    text: str
    at: str  # on the user's wall clock, as "HH:MM"
    zone: str  # an IANA name
    days: tuple[str, ...] = DAYS


def parse(line):
    """Read a line such as "09:30 Europe/Paris mon,thu Water the plants"."""
    at, zone, days, text = line.split(maxsplit=3)
    chosen = DAYS if days == "daily" else tuple(days.split(","))
    if not set(chosen) <= set(DAYS):
        raise ValueError(f"unknown day in {days!r}")
    return Reminder(text, at, zone, chosen)
`,
      ),
      create(
        'tests/test_parse.py',
        `from nudge.reminders import Reminder, parse


def test_parse():
    assert parse("09:30 Europe/Paris mon,thu Water the plants") == Reminder(
        "Water the plants", "09:30", "Europe/Paris", ("mon", "thu")
    )
`,
      ),
    ],
  },
  fix: [
    before(REMINDERS, 'DAYS = (', 'from whenever import Instant, Time\n\n'),
    append(
      REMINDERS,
      `

def upcoming(reminder, after, count):
    start = Instant.parse_common_iso(after)
    time = Time(*map(int, reminder.at.split(":")))
    day = start.to_tz(reminder.zone).date()
    found = []
    while len(found) < count:
        moment = day.at(time).assume_tz(reminder.zone, disambiguate="later")
        is_due = DAYS[day.day_of_week().value - 1] in reminder.days
        if is_due and moment.time() == time and moment > start:
            found.append(moment.to_instant().format_common_iso())
        day = day.add(days=1)
    return found
`,
    ),
  ],
  test: [
    create(
      'tests/test_upcoming.py',
      `import pytest

from nudge.reminders import parse, upcoming


@pytest.mark.parametrize(
    "rule, after, expected",
    [
        ("09:30 Europe/Paris mon,thu", "2025-03-27T08:30:00Z", ["2025-03-31T07:30", "2025-04-03T07:30"]),
        ("02:30 Europe/Paris daily", "2025-03-28T12:00:00Z", ["2025-03-29T01:30", "2025-03-31T00:30"]),
        ("02:30 Europe/Paris daily", "2025-10-25T00:00:00Z", ["2025-10-25T00:30", "2025-10-26T01:30"]),
        ("02:30 Europe/Paris sun", "2025-10-26T00:45:00Z", ["2025-10-26T01:30", "2025-11-02T01:30"]),
        ("22:00 America/Los_Angeles sun", "2025-06-02T01:00:00Z", ["2025-06-02T05:00"]),
        ("07:00 Asia/Tokyo daily", "2025-06-02T01:00:00Z", []),
    ],
)
def test_upcoming(rule, after, expected):
    found = upcoming(parse(f"{rule} Stretch"), after, len(expected))
    assert list(found) == [f"{time}:00Z" for time in expected]
`,
    ),
  ],
  commands: [
    '.venv/bin/python -m pytest -q tests/test_upcoming.py',
    '.venv/bin/python -m pytest -q',
    "grep -rqE '^ *(from|import) whenever' nudge && ! grep -rE '^ *(from|import) (datetime|zoneinfo)' nudge",
  ],
};

export const DEPENDENCIES = [marked, whenever];
