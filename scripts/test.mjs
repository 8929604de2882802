import { installDependencies, npm } from './tools.mjs';

installDependencies();
// The end-to-end tests install the package that is built here.
process.env.FREECODE_VSIX = 'freecode.vsix';
for (const script of ['lint', 'typecheck', 'imports', 'package', 'test:unit', 'test:e2e']) npm('run', script);
