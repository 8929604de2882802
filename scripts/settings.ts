// Writes the parts of package.json that follow from the source: the Settings UI and the review languages.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { settingsSchema } from '../src/config/schema';
import { REVIEW_GRAMMARS, reviewLanguage } from '../src/vscode/review/languages';

const ROOT = path.join(__dirname, '..');

const REVIEW_DEFAULTS = {
  'diffEditor.renderSideBySide': false,
  'diffEditor.codeLens': true,
  'diffEditor.ignoreTrimWhitespace': false,
  'editor.codeLens': true,
  // A proposal saves itself, in memory, and saving it changes nothing in it.
  'files.autoSave': 'afterDelay',
  'editor.formatOnSave': false,
  'files.insertFinalNewline': false,
  'files.trimFinalNewlines': false,
  'files.trimTrailingWhitespace': false,
};

function asSetting({ description, ...schema }, order) {
  // Without a default, the Settings UI would show 0 for a number that is not set.
  const unset = ['integer', 'number'].includes(schema.type) && schema.default === undefined;
  return {
    ...schema,
    ...(unset && { type: [schema.type, 'null'], default: null }),
    markdownDescription: description,
    order,
  };
}

function settings() {
  const { properties } = z.toJSONSchema(settingsSchema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      // The editor would refuse a blank, which is how its Settings UI clears a URL.
      delete jsonSchema.format;
      if (jsonSchema.properties) jsonSchema.additionalProperties = false;
    },
  });
  const leaves = Object.entries(properties).flatMap(([section, schema]) =>
    schema.properties
      ? Object.entries(schema.properties).map(([key, leaf]) => [`${section}.${key}`, leaf])
      : [[section, schema]],
  );
  return Object.fromEntries(
    leaves.map(([name, schema], order) => [`freecode.${name}`, asSetting(schema, order)]),
  );
}

const grammars = [...REVIEW_GRAMMARS].map(([language, borrowed]) => ({
  language: reviewLanguage(language),
  scopeName: `${borrowed}.freecode`,
  path: `media/grammars/${language}.json`,
  borrowed,
}));

export function generatedContributions() {
  const languages = [...REVIEW_GRAMMARS.keys(), 'plaintext'].map(reviewLanguage);
  return {
    configuration: { title: 'FreeCode', properties: settings() },
    configurationDefaults: { [languages.map((id) => `[${id}]`).join('')]: REVIEW_DEFAULTS },
    // Without a name, a language stays out of the language picker.
    languages: languages.map((id) => ({ id, aliases: [] })),
    grammars: grammars.map(({ borrowed: _borrowed, ...grammar }) => grammar),
  };
}

export const grammarFiles = () =>
  grammars.map(({ path, scopeName, borrowed }) => ({
    path,
    text: `{ "scopeName": "${scopeName}", "patterns": [{ "include": "${borrowed}" }] }\n`,
  }));

if (process.argv[1] === __filename) {
  const file = path.join(ROOT, 'package.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  Object.assign(manifest.contributes, generatedContributions());
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
  mkdirSync(path.join(ROOT, 'media/grammars'), { recursive: true });
  for (const grammar of grammarFiles()) writeFileSync(path.join(ROOT, grammar.path), grammar.text);
}
