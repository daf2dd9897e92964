import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compilerFingerprint } from './fingerprint.js';

const files = [
  'engine/guards/urls/list.js',
  'policy/layer.js',
  'contexts/publishing/compiler/packing.js',
  'platform/store.js',
];

function fingerprintWith(changed?: string) {
  const root = mkdtempSync(join(tmpdir(), 'gatehouse-build-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), file === changed ? 'new' : 'old');
  }
  return compilerFingerprint(root);
}

test('it follows the code that shapes a compiled policy, wherever that is installed, and no other code', () => {
  const unchanged = fingerprintWith();
  expect(files.map((file) => fingerprintWith(file) === unchanged)).toEqual([false, false, false, true]);
});
