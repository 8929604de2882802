import { createRequire } from 'node:module';

export default createRequire(import.meta.url)('./node-listener.cjs').VitestReporter;
