import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { FileParts } from './file-parts.js';

it('gives back each part by its digest, from memory or from disk', () => {
  const parts = new FileParts(10);
  const texts = ['a.example', 'bücher.example\n', '😀'.repeat(100_000), 'a.example', 'last'];
  for (const text of texts) parts.add(text);
  expect(texts.toReversed().map((text) => parts.get(hash('sha256', text)))).toEqual(texts.toReversed());
  expect(parts.get(hash('sha256', 'other'))).toBeUndefined();
  parts.close();
});
