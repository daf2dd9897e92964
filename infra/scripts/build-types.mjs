/** Declares the types of the package's exports, which the agent package takes too. */
import { node } from './tools.mjs';

node(['node_modules/typescript/bin/tsc', '--project', 'infra/tsconfig.types.json'], { stdout: 2 });
