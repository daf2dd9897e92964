/** The progress bar, and the wait behind it. */
import { expect, it } from 'vitest';
import { GatehouseError } from '#client';
import { ProgressBar, waitFor } from './jobs.js';

it('draws on a terminal, and nowhere else', () => {
  const drawn = (isTTY) => {
    const written = [];
    new ProgressBar('Exporting', { isTTY, write: (text) => written.push(text) }).show(0.5);
    return written;
  };
  expect(drawn(true)).toEqual([`\rExporting [${'#'.repeat(15)}${'-'.repeat(15)}] 50%\u001B[K`]);
  expect(drawn(false)).toEqual([]);
});

it('waits through an outage, but not through a refusal', async () => {
  const reading =
    (...answers) =>
    async () => {
      const answer = answers.shift();
      if (answer instanceof Error) throw answer;
      return answer;
    };
  const going = (fraction) => (fraction < 1 ? fraction : undefined);
  expect(await waitFor('', reading(0.5, new GatehouseError('down'), 1), going)).toBe(1);
  await expect(waitFor('', reading(new GatehouseError('revoked', { status: 401 }), 1), going)).rejects.toThrow(
    'revoked',
  );
});
