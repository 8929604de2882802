import { after, before, create, edit } from '../edits';
import type { Task } from '../task';
import { npmApp } from './steps';

const SERVE = `import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { JSDOM } from 'jsdom';
import { app } from '../src/app.js';

const server = app.listen(0, '127.0.0.1');
await once(server, 'listening');
after(() => server.close().closeAllConnections());

const home = \`http://127.0.0.1:\${server.address().port}/\`;
const open = async (url) => (await JSDOM.fromURL(url)).window.document;
const namesOn = (page) => [...page.querySelectorAll('li b')].map((name) => name.textContent);
`;

const express: Task = {
  id: 'web-app-express',
  language: 'javascript',
  messages: [
    "Two things people keep telling me about the tool library site. If you search for something and click Next, you're suddenly looking at everything again. And the last few tools never show up, however far you click. Can you fix both?",
    'Thanks. Now add an "Available only" checkbox next to the search box, so that when you tick it and hit Search the tools on loan are left out.',
  ],
  project: {
    prepare: [
      ...npmApp({
        name: 'tool-library',
        scripts: { start: 'node src/server.js', test: 'node --test' },
        dependencies: { ejs: '3.1.10', express: '4.21.2' },
        devDependencies: { jsdom: '25.0.1' },
      }),
      create('src/server.js', "import { app } from './app.js';\n\napp.listen(process.env.PORT ?? 3000);\n"),
      create(
        'src/tools.js',
        `const KINDS = ['Drill', 'Ladder', 'Nut & bolt set'];

export const tools = KINDS.flatMap((kind) =>
  Array.from({ length: 11 }, (_, index) => ({ name: \`\${kind} \${index + 1}\`, onLoan: index % 3 === 0 })),
);
`,
      ),
      create(
        'src/paging.js',
        `const PAGE_SIZE = 5;

export function paginate(items, wanted) {
  const pages = Math.max(1, Math.floor(items.length / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, Number.parseInt(wanted, 10) || 1));
  return { page, pages, items: items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) };
}
`,
      ),
      create(
        'src/app.js',
        `import express from 'express';
import { paginate } from './paging.js';
import { tools } from './tools.js';

export const app = express();
app.set('view engine', 'ejs');

app.get('/', (request, response) => {
  const q = String(request.query.q ?? '').trim();
  const found = tools.filter((tool) => tool.name.toLowerCase().includes(q.toLowerCase()));
  response.render('index', { q, ...paginate(found, request.query.page) });
});
`,
      ),
      create(
        'views/index.ejs',
        `<!doctype html>
<title>Tool library</title>
<h1>Tool library</h1>
<form action="/">
  <input type="search" name="q" value="<%= q %>" aria-label="Search">
  <button>Search</button>
</form>
<ul>
  <% for (const tool of items) { %>
    <li><b><%= tool.name %></b> <%= tool.onLoan ? 'on loan' : 'available' %></li>
  <% } %>
</ul>
<%- include('pager') %>
`,
      ),
      create(
        'views/pager.ejs',
        `<nav>
  <% if (page > 1) { %><a href="/?page=<%= page - 1 %>">Previous</a><% } %>
  Page <%= page %> of <%= pages %>
  <% if (page < pages) { %><a href="/?page=<%= page + 1 %>">Next</a><% } %>
</nav>
`,
      ),
      create(
        'test/home.test.js',
        `${SERVE}
test('searches by name', async () => {
  assert.deepEqual(namesOn(await open(\`\${home}?q=ladder+7\`)), ['Ladder 7']);
});
`,
      ),
    ],
  },
  fix: [
    edit('src/paging.js', 'Math.floor', 'Math.ceil'),
    before(
      'src/app.js',
      '  const found',
      `  const available = Boolean(request.query.available);
  const linkTo = (page) => \`/?\${new URLSearchParams({ ...request.query, page })}\`;
`,
    ),
    after('src/app.js', 'const found = tools', '.filter((tool) => !available || !tool.onLoan)'),
    after('src/app.js', '{ q, ', 'available, linkTo, '),
    edit('views/pager.ejs', '/?page=<%= page - 1 %>', '<%= linkTo(page - 1) %>'),
    edit('views/pager.ejs', '/?page=<%= page + 1 %>', '<%= linkTo(page + 1) %>'),
    before(
      'views/index.ejs',
      '  <button>',
      `  <label><input type="checkbox" name="available" <%= available ? 'checked' : '' %>> Available only</label>\n`,
    ),
  ],
  test: [
    create(
      'test/browsing.test.js',
      `${SERVE}
const { tools } = await import('../src/tools.js');
const namesOf = (keep) => tools.filter(keep).map(({ name }) => name);
const link = (page, text) => [...page.links].find((each) => each.textContent.includes(text));
const checkbox = (page) => page.querySelector('input[type=checkbox]');

function search(page, text, ticked) {
  const box = page.querySelector('input[type=search]');
  box.value = text;
  if (ticked !== undefined) checkbox(page).checked = ticked;
  const url = new URL(box.form.action);
  url.search = new URLSearchParams([...new page.defaultView.FormData(box.form)]);
  return open(url.href);
}

async function walk(page, left = 20) {
  const next = left && link(page, 'Next');
  return [...namesOn(page), ...(next ? await walk(await open(next.href), left - 1) : [])];
}

test('every tool can be reached', async () => {
  assert.deepEqual(await walk(await open(home)), namesOf(() => true));
});

test('a search lasts through Next and Previous', async () => {
  const first = await search(await open(home), '& bolt');
  assert.deepEqual(await walk(first), namesOf(({ name }) => name.includes('& bolt')));
  const second = await open(link(first, 'Next').href);
  assert.deepEqual(namesOn(await open(link(second, 'Previous').href)), namesOn(first));
});

test('the checkbox filters every page, until it is unticked', async () => {
  const start = await open(home);
  assert.match(start.body.textContent, /available only/i);
  const ticked = await search(start, 'ladder', true);
  assert.ok(checkbox(ticked).checked);
  assert.deepEqual(await walk(ticked), namesOf(({ name, onLoan }) => name.includes('Ladder') && !onLoan));
  assert.deepEqual(await walk(await search(ticked, '', false)), namesOf(() => true));
});
`,
    ),
  ],
  commands: ['node --test test/browsing.test.js', 'node --test test/home.test.js'],
};

const MOUNT = `import { cleanup, fireEvent, render, screen, within } from '@testing-library/react';
import { afterEach, beforeEach, expect, test } from 'vitest';
import App from './App.jsx';

beforeEach(() => void render(<App />));
afterEach(cleanup);

const row = (name) => within(screen.getByText(name).closest('li'));
const remove = (name) => fireEvent.click(row(name).getByRole('button', { name: /remove/i }));
`;

const react: Task = {
  id: 'web-app-react',
  language: 'javascript',
  messages: [
    "The basket is acting weird. I typed a gift note on the mug, removed the tea above it, and my note ended up on the honey. Also when I change a quantity, the number of items at the top goes crazy (it said 231 items) and the total doesn't move.",
  ],
  project: {
    prepare: [
      ...npmApp({
        name: 'tea-shop',
        scripts: { dev: 'vite', build: 'vite build', test: 'vitest run' },
        dependencies: { react: '18.3.1', 'react-dom': '18.3.1' },
        devDependencies: {
          '@testing-library/dom': '10.4.0',
          '@testing-library/react': '16.1.0',
          '@vitejs/plugin-react': '4.3.4',
          jsdom: '25.0.1',
          vite: '5.4.11',
          vitest: '2.1.8',
        },
      }),
      create(
        'vite.config.js',
        `import react from '@vitejs/plugin-react';

export default { plugins: [react()], test: { environment: 'jsdom' } };
`,
      ),
      create(
        'index.html',
        `<!doctype html>
<meta charset="utf-8">
<title>Tea shop</title>
<div id="root"></div>
<script type="module" src="/src/main.jsx"></script>
`,
      ),
      create(
        'src/main.jsx',
        `import { createRoot } from 'react-dom/client';
import App from './App.jsx';

createRoot(document.getElementById('root')).render(<App />);
`,
      ),
      create(
        'src/useBasket.js',
        `import { useMemo, useState } from 'react';

const SAMPLE = [
  { sku: 'tea', name: 'Green tea', cents: 450, quantity: 2 },
  { sku: 'mug', name: 'Stoneware mug', cents: 1200, quantity: 1 },
  { sku: 'honey', name: 'Heather honey', cents: 675, quantity: 1 },
];

export function useBasket() {
  const [lines, setLines] = useState(SAMPLE);
  const count = lines.reduce((sum, line) => sum + line.quantity, 0);
  const total = useMemo(() => lines.reduce((sum, line) => sum + line.cents * line.quantity, 0), [lines.length]);
  const remove = (sku) => setLines(lines.filter((line) => line.sku !== sku));
  const setQuantity = (sku, quantity) =>
    setLines(lines.map((line) => (line.sku === sku ? { ...line, quantity } : line)));
  return { lines, count, total, remove, setQuantity };
}
`,
      ),
      create(
        'src/Line.jsx',
        `import { useState } from 'react';

export function Line({ line, onQuantity, onRemove }) {
  const [note, setNote] = useState('');
  return (
    <li>
      <b>{line.name}</b>
      <input
        aria-label="Quantity"
        type="number"
        min="1"
        value={line.quantity}
        onChange={(event) => onQuantity(event.target.value)}
      />
      <input aria-label="Gift note" value={note} onChange={(event) => setNote(event.target.value)} />
      <button onClick={onRemove}>Remove</button>
    </li>
  );
}
`,
      ),
      create(
        'src/App.jsx',
        `import { Line } from './Line.jsx';
import { useBasket } from './useBasket.js';

export default function App() {
  const { lines, count, total, remove, setQuantity } = useBasket();
  return (
    <main>
      <h1>Your basket ({count} items)</h1>
      <ul>
        {lines.map((line, index) => (
          <Line
            key={index}
            line={line}
            onQuantity={(quantity) => setQuantity(line.sku, quantity)}
            onRemove={() => remove(line.sku)}
          />
        ))}
      </ul>
      <p>Total: £{(total / 100).toFixed(2)}</p>
    </main>
  );
}
`,
      ),
      create(
        'src/App.test.jsx',
        `${MOUNT}
test('removes a line', () => {
  remove('Heather honey');
  expect(document.body.textContent).toContain('£21.00');
});
`,
      ),
    ],
  },
  fix: [
    edit('src/App.jsx', 'key={index}', 'key={line.sku}'),
    edit('src/useBasket.js', '[lines.length]', '[lines]'),
    edit('src/Line.jsx', 'onQuantity(event.target.value)', 'onQuantity(Number(event.target.value))'),
  ],
  test: [
    create(
      'src/basket.test.jsx',
      `${MOUNT}
function type(name, label, value) {
  const input = row(name).getByLabelText(label);
  fireEvent.change(input, { target: { value } });
  fireEvent.blur(input);
}

test('a note stays with its product', () => {
  type('Stoneware mug', 'Gift note', 'For Sam');
  remove('Green tea');
  expect(row('Stoneware mug').getByLabelText('Gift note').value).toBe('For Sam');
  expect(row('Heather honey').getByLabelText('Gift note').value).toBe('');
});

test('the count and the total follow a quantity', () => {
  type('Stoneware mug', 'Quantity', '3');
  expect(screen.getByRole('heading').textContent).toMatch(/\\b6 items/);
  expect(document.body.textContent).toContain('£51.75');
});

test('an emptied quantity shows no nonsense', () => {
  type('Stoneware mug', 'Quantity', '');
  expect(screen.getByRole('heading').textContent).toMatch(/\\b[34] items/);
  expect(document.body.textContent).not.toContain('NaN');
});
`,
    ),
  ],
  commands: ['npx vitest run src/basket.test.jsx', 'npx vitest run src/App.test.jsx'],
};

export const WEB_APPS = [express, react];
