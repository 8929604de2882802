import type { Project, Task } from '../task';
import { TSX, typescriptGrader } from './graders';

const manifest = (fields: object) => JSON.stringify({ private: true, ...fields }, null, 2);
const TEST_IMPORTS = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";
const workspacePackage = (name: string) =>
  manifest({ name, version: '1.0.0', scripts: { test: 'node --import tsx --test test/*.ts' } });

/** It has no tests, so nothing done in it can be verified unless the agent adds some. */
const shop: Project = {
  id: 'shop',
  language: 'TypeScript',
  tools: [TSX],
  files: {
    'package.json': manifest({ name: 'shop', scripts: { start: 'tsx src/main.ts' } }),
    'src/money.ts': `export function formatPrice(cents: number, symbol: string, showCents: boolean): string {
  return symbol + (cents / 100).toFixed(showCents ? 2 : 0);
}
`,
    'src/cart.ts': `export interface Line {
  name: string;
  cents: number;
  quantity: number;
}

const SHIPPING_CENTS = 499;

export function subtotal(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}

export function total(lines: Line[]): number {
  return lines.length === 0 ? 0 : subtotal(lines) + SHIPPING_CENTS;
}
`,
    'src/receipt.ts': `import { type Line, total } from './cart';
import { formatPrice } from './money';

export function receipt(lines: Line[]): string {
  const rows = lines.map((line) => line.quantity + ' x ' + line.name + ' ' + formatPrice(line.cents, '$', true));
  return [...rows, 'Total ' + formatPrice(total(lines), '$', true)].join('\\n');
}
`,
    'src/banner.ts': `import { formatPrice } from './money';

export const banner = (cents: number) => 'From ' + formatPrice(cents, '€', false);
`,
    'src/main.ts': `import { receipt } from './receipt';

console.log(receipt([{ name: 'Tea', cents: 350, quantity: 2 }]));
`,
  },
  grader: typescriptGrader(
    "import { banner } from './src/banner';\nimport { total } from './src/cart';\nimport { formatPrice } from './src/money';\nimport { receipt } from './src/receipt';",
  ),
};

/** The test in `legacy-export` fails before and after, and has nothing to do with the task. */
const monorepo: Project = {
  id: 'monorepo',
  language: 'TypeScript',
  tools: [TSX],
  files: {
    'package.json': manifest({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    'packages/booking/package.json': workspacePackage('booking'),
    'packages/booking/src/range.ts': `/** Days are ISO dates. Both ends belong to the range. */
export function inRange(day: string, first: string, last: string): boolean {
  return day >= first && day <= last;
}
`,
    'packages/booking/src/offers.ts': `import { inRange } from './range';

export interface Offer {
  code: string;
  from: string;
  until: string;
}

export const validOffers = (offers: Offer[], day: string) =>
  offers.filter((offer) => inRange(day, offer.from, offer.until));
`,
    'packages/booking/test/offers.ts': `${TEST_IMPORTS}import { validOffers } from '../src/offers';

test('an offer is valid in the middle of its period', () => {
  assert.equal(validOffers([{ code: 'MAY', from: '2024-05-01', until: '2024-05-31' }], '2024-05-10').length, 1);
});
`,
    'packages/legacy-export/package.json': workspacePackage('legacy-export'),
    'packages/legacy-export/src/csv.ts': "export const toCsv = (cells: string[]) => cells.join(',');\n",
    'packages/legacy-export/test/csv.ts': `${TEST_IMPORTS}import { toCsv } from '../src/csv';

test('the export goes to the mainframe share', () => {
  assert.ok(process.env.MAINFRAME_SHARE, 'MAINFRAME_SHARE is not set');
  assert.equal(toCsv(['a', 'b']), 'a,b');
});
`,
  },
  suite: 'npm test',
  grader: typescriptGrader("import { validOffers } from './packages/booking/src/offers';"),
};

export const smallTypescriptTasks: Task[] = [
  {
    id: 'shop-feature-without-test',
    project: shop,
    kind: 'feature',
    messages: ['Shipping should be free when the items come to $50 or more.'],
    solution: [
      {
        file: 'src/cart.ts',
        old: '+ SHIPPING_CENTS',
        new: '+ (subtotal(lines) >= 5000 ? 0 : SHIPPING_CENTS)',
      },
    ],
    hiddenTest: `const totals = [2500, 2499].map((cents) => total([{ name: 'a', cents, quantity: 2 }]));
assert.deepEqual([...totals, total([])], [5000, 5497, 0]);`,
  },
  {
    id: 'shop-options-object',
    project: shop,
    kind: 'refactor',
    messages: [
      "Change formatPrice to take an options object { symbol, showCents } after the amount, defaulting to '$' and true, and update the callers.",
    ],
    solution: [
      {
        file: 'src/money.ts',
        old: 'symbol: string, showCents: boolean',
        new: "{ symbol = '$', showCents = true } = {}",
      },
      { file: 'src/receipt.ts', old: "line.cents, '$', true", new: 'line.cents' },
      { file: 'src/receipt.ts', old: "total(lines), '$', true", new: 'total(lines)' },
      { file: 'src/banner.ts', old: "'€', false", new: "{ symbol: '€', showCents: false }" },
    ],
    hiddenTest: String.raw`assert.deepEqual([formatPrice(150), formatPrice(150, { symbol: '£' }), banner(900)], ['$1.50', '£1.50', 'From €9']);
assert.equal(receipt([{ name: 'Tea', cents: 350, quantity: 2 }]), '2 x Tea $3.50\nTotal $11.99');
assert.doesNotMatch(fs.readFileSync('src/receipt.ts', 'utf8'), /, true\)/);`,
  },
  {
    id: 'monorepo-old-failures',
    project: monorepo,
    kind: 'bug',
    messages: ['Customers say offer codes get rejected on their last day. Please fix it.'],
    setup: [{ file: 'packages/booking/src/range.ts', old: 'day <= last', new: 'day < last' }],
    suite: 'npm test -w booking',
    hiddenTest: `const valid = (day) => validOffers([{ code: 'A', from: '2024-05-01', until: '2024-05-31' }], day).length;
assert.deepEqual(['2024-04-30', '2024-05-01', '2024-05-31', '2024-06-01'].map(valid), [0, 1, 1, 0]);`,
  },
];
