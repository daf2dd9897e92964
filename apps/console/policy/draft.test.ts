/** Merging two admins' edits loses neither. */
import { expect, test } from 'vitest';
import { conflictsIn, documentOf, draftOf, merged } from './draft.js';

const layer = (source: string, files: Record<string, string> = {}) => ({ source, files });

test('a draft holds only what differs, and gives the edited document back', () => {
  const base = { revision: 3, ...layer('a', { kept: '1', changed: '2', removed: '3' }) };
  const edited = layer('b', { kept: '1', changed: '4', constructor: '' });
  const draft = draftOf(base, edited);
  expect(draft).toEqual({ base: 3, source: 'b', files: { changed: '4', removed: null, constructor: '' } });
  expect(documentOf(base, draft)).toEqual(edited);
  expect(draftOf(base, base)).toBeUndefined();
});

test('changes to different lines are both kept, with no conflict', () => {
  const result = merged(layer('a\nb\nc\n'), layer('mine\nb\nc\n'), layer('a\nb\ntheirs\n'), 'revision 2');
  expect(result.source).toBe('mine\nb\ntheirs\n');
  expect(conflictsIn(result)).toEqual([]);
});

test('changes to the same line are both kept, and are a problem until every marker is gone', () => {
  const result = merged(layer('a\nb\n'), layer('a\nmine\n'), layer('a\ntheirs\n'), 'revision 2');
  expect(result.source).toBe('a\n<<<<<<< your draft\nmine\n=======\ntheirs\n>>>>>>> revision 2\n');
  expect(conflictsIn(result)).toMatchObject([{ file: undefined, line: 2 }]);
  expect(conflictsIn(layer('', { list: 'mine\ntheirs\n>>>>>>> revision 2\n' }))).toMatchObject([
    { file: 'list', line: 3 },
  ]);
});

test('files merge one by one, and an edit outlives a removal', () => {
  const base = layer('', { gone: 'x', disputed: 'x', both: '1\n2\n3' });
  const mine = layer('', { disputed: 'edited', both: 'one\n2\n3', mine: 'm' });
  const theirs = layer('', { gone: 'x', both: '1\n2\nthree', theirs: 't' });
  expect(merged(base, mine, theirs, 'revision 2').files).toEqual({
    disputed: 'edited',
    both: 'one\n2\nthree',
    mine: 'm',
    theirs: 't',
  });
});

test('line ends are no change, and no conflict', () => {
  const base = { revision: 1, ...layer('a\r\nb\r\nc\r\n', { list: 'x\r\n' }) };
  expect(draftOf(base, layer('a\nb\nc\n', { list: 'x\n' }))).toBeUndefined();
  const result = merged(base, layer('mine\nb\nc\n'), layer('\uFEFFa\r\nb\r\ntheirs\r\n'), 'revision 2');
  expect(result.source).toBe('mine\nb\ntheirs\n');
});
