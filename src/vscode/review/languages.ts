/**
 * `vscode.diff` has no option for an inline diff or for CodeLens, but a language can bring both as defaults.
 * So a proposal gets a private twin of its language, which borrows the grammar with the scope given here.
 */
export const REVIEW_GRAMMARS = new Map(
  Object.entries({
    c: 'source.c',
    cpp: 'source.cpp',
    csharp: 'source.cs',
    css: 'source.css',
    go: 'source.go',
    html: 'text.html.derivative',
    java: 'source.java',
    javascript: 'source.js',
    javascriptreact: 'source.js.jsx',
    json: 'source.json',
    jsonc: 'source.json.comments',
    markdown: 'text.html.markdown',
    php: 'text.html.php',
    python: 'source.python',
    ruby: 'source.ruby',
    rust: 'source.rust',
    shellscript: 'source.shell',
    sql: 'source.sql',
    typescript: 'source.ts',
    typescriptreact: 'source.tsx',
    xml: 'text.xml',
    yaml: 'source.yaml',
  }),
);

const PREFIX = 'freecode-';

export function reviewLanguage(language: string): string {
  if (language.startsWith(PREFIX)) return language;
  return PREFIX + (REVIEW_GRAMMARS.has(language) ? language : 'plaintext');
}
