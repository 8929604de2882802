const core = [
  'domain',
  'platform',
  'config',
  'llm',
  'context',
  'edits',
  'policy',
  'storage',
  'tools',
  'verify',
];
const adapters = ['domain', 'platform'];

/** What each folder of src/ may import besides itself. docs/architecture.md gives the reasons. */
const layers = {
  domain: [],
  platform: ['domain'],
  config: adapters,
  llm: adapters,
  context: adapters,
  edits: adapters,
  policy: adapters,
  storage: adapters,
  tools: [...adapters, 'edits', 'policy'],
  verify: [...adapters, 'edits'],
  agent: core,
  app: [...core, 'agent'],
  vscode: [...core, 'agent', 'app'],
  cli: [...core, 'agent', 'app'],
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, allowed]) =>
      forbid(
        `${layer}-layer`,
        { path: `^src/${layer}/` },
        { path: '^(src|webview|test|scripts)/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
      ),
    ),
    forbid('domain-is-pure', { path: '^src/domain/' }, { pathNot: '^(src/domain|node_modules/zod)/' }),
    forbid('webview-layer', { path: '^webview/' }, { path: '^src/', pathNot: '^src/domain/' }),
    forbid('vscode-api', { pathNot: '^src/vscode/' }, { path: '^vscode$|@types/vscode/' }),
    forbid('toolkit', { pathNot: '^webview/controls/' }, { path: 'webview-ui-toolkit' }),
    forbid('cycle', {}, { circular: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'default'] },
  },
};
