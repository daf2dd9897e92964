/** `npm run record-verdicts`. It needs the earlier record, so deleting that is no way to start afresh. */
import { readFileSync, writeFileSync } from 'node:fs';
import { engineVersion } from '#engine';
import { checkSuccessor, format, judgeCases, parse, RECORD_FILE } from './record.js';

const { verdicts, commands } = judgeCases();
const current = { version: engineVersion, verdicts };
checkSuccessor(parse(readFileSync(RECORD_FILE, 'utf8')), current, commands);
writeFileSync(RECORD_FILE, format(current));
console.log(`Recorded ${verdicts.size} verdicts of engine version ${engineVersion}.`);
