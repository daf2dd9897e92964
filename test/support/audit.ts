/** Takes exports, and verifies them. */
import { verifyExport } from '#compliance/verifier';
import { eventually } from './programs.js';
import type { Api } from './tenant.js';

export const jsonLines = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Waits for an export and downloads it. */
export async function finished(auditor: Api, id: string) {
  const done = await eventually(async () => {
    const state = await auditor.ok('GET', `/v1/exports/${id}`);
    return state.status === 'done' && state;
  }, 100);
  const { text, headers } = await auditor.request('GET', `/v1/exports/${id}/download`);
  return { done, text, headers };
}

export async function exported(auditor: Api, wanted: object) {
  return finished(auditor, (await auditor.ok('POST', '/v1/exports', wanted)).id);
}

export async function verified(auditor: Api, text: string) {
  return verifyExport(text.split('\n'), (await auditor.ok('GET', '/v1/signing-key')).public_key);
}
