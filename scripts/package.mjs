// Builds freecode.vsix, with the licences of all that is bundled into it.
import { createVSIX } from '@vscode/vsce';
import { run } from './tools.mjs';

run(process.execPath, ['esbuild.mjs']);
await createVSIX({
  packagePath: 'freecode.vsix',
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
