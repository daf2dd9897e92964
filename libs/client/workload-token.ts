/** Where a Node program finds its platform's token: in a variable, in a file, or at GitHub Actions' endpoint. */
import { readFileSync } from 'node:fs';
import type { Transport } from './transport.js';
import { defaultAudience } from './workload-keys.js';

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function readToken(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new Error(`Cannot read GATEHOUSE_TOKEN_FILE (${path}): ${(error as NodeJS.ErrnoException).code}.`, {
      cause: error,
    });
  }
}

/** A file is read each time, since Kubernetes replaces it. */
export function tokenSource(): { token: string } | { url: string; bearer: string; audience?: string } | undefined {
  const [given, file] = [variable('GATEHOUSE_TOKEN'), variable('GATEHOUSE_TOKEN_FILE')];
  if (given || file) return { token: given ?? readToken(file ?? '') };
  const [url, bearer] = [variable('ACTIONS_ID_TOKEN_REQUEST_URL'), variable('ACTIONS_ID_TOKEN_REQUEST_TOKEN')];
  return url && bearer ? { url, bearer, audience: variable('GATEHOUSE_AUDIENCE') } : undefined;
}

export async function platformToken(tenant: string, transport: Transport, signal: AbortSignal): Promise<string> {
  const source = tokenSource();
  if (!source)
    throw new Error(
      'This workload has no token. Set GATEHOUSE_TOKEN or GATEHOUSE_TOKEN_FILE, or in GitHub Actions give the job "id-token: write".',
    );
  if ('token' in source) return source.token;
  const url = new URL(source.url);
  url.searchParams.set('audience', source.audience ?? defaultAudience(tenant));
  const request = { method: 'GET', headers: { authorization: `Bearer ${source.bearer}` }, body: undefined, signal };
  const failure = (why: string) => new Error(`GitHub Actions gave no token: ${why}.`);
  const { status, text } = await transport(url.href, request).catch(({ message }: Error) => {
    throw failure(message);
  });
  if (status !== 200) throw failure(`it answered ${status}`);
  return (JSON.parse(text) as { value: string }).value;
}
