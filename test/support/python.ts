/** The interpreter for the tests of the Python client. */
import { spawnSync } from 'node:child_process';
import { findProgram } from './programs.js';

const probe = `
import sys, importlib.util
if sys.version_info >= (3, 10) and importlib.util.find_spec(sys.argv[1]): print(sys.executable)`;

/** Its path, if it is recent enough and has that module. */
export const pythonWith = (module: string) =>
  spawnSync(process.env.GATEHOUSE_TEST_PYTHON ?? 'python3', ['-c', probe, module], { encoding: 'utf8' }).stdout?.trim();

export const python = findProgram('git') && findProgram('openssl') && pythonWith('pip');
