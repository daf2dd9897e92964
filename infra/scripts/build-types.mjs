/** Declares the types of the package's exports. Starting and testing do not need them. */
import { node } from './tools.mjs';

node(['node_modules/typescript/bin/tsc', '--project', 'infra/tsconfig.types.json'], { stdout: 2 });
