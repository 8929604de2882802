import { installDependencies, npm } from './tools.mjs';

installDependencies();
for (const script of ['lint', 'typecheck', 'imports', 'package', 'test:unit', 'test:e2e']) npm('run', script);
