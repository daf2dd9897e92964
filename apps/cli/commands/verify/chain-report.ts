/** Says what the verification of one export, or of several, proves. */
import type { SeriesVerification, Verification } from '#compliance/verifier';
import { visibleLine } from '#contract';

export interface ChainReport {
  readonly json: { readonly valid: boolean };
  readonly text: string;
}

const noEvents = 'no events, so none was checked.';

/** The keys that were given, if any. */
type Given = readonly string[] | undefined;

const signedBy = (key: string, given: readonly string[]): string[] =>
  given.includes(key)
    ? [`Signed by the key that you gave, ${key}.`]
    : [
        `Signed by ${key}, which succeeded the key that you gave in a rotation.`,
        'If the old key leaked, that proves nothing: get the new one from the server, and pass it alone as --key.',
      ];

/** Present only if a key that signed was not given, but succeeded one that was. */
const succession = (keys: readonly string[], given: Given) =>
  given && keys.some((key) => !given.includes(key)) && { followed_succession: true };

const closing = (erased: number, keys: string[], given: Given, signer: string): string[] => [
  ...(erased > 0 ? [`${erased} event(s) have had their data erased, each by a recorded erasure.`] : []),
  ...(given
    ? keys.flatMap((key) => signedBy(key, given))
    : [
        `Signed by the key that ${signer}, ${keys.join(' and ')}.`,
        'This does not prove who made it: whoever changes a file can sign it again with a key of their own.',
        'To prove that, get the key from the server ("gatehouse logs key") and pass it as --key.',
      ]),
];

/** A file chooses some of these words, so it must not be able to add a line. */
const textOf = (lines: readonly string[]): string => lines.map(visibleLine).join('\n');

export function reportOnExport(result: Verification, given: Given): ChainReport {
  if (!result.valid) return { json: result, text: textOf([`NOT VERIFIED. ${result.fault.message}`]) };
  const { valid, events, erased } = result;
  const { tenant_id, export_id, created_at, from, to, first_seq, last_seq, last_hash, public_key } = result.manifest;
  const range = { from, to, first_seq, last_seq, last_hash };
  const json = {
    valid,
    key_checked: given !== undefined,
    ...succession([public_key], given),
    events,
    erased,
    tenant_id,
    export_id,
    created_at,
    ...range,
    public_key,
  };
  const text = textOf([
    events === 0
      ? `The manifest is intact, but its range holds ${noEvents}`
      : `Verified ${events} event(s), ${first_seq} to ${last_seq}: the chain is whole and matches its manifest.`,
    `Tenant ${tenant_id}, from ${from ?? 'the start'} to ${to ?? 'the time of the export'}, exported at ${created_at}.`,
    ...closing(erased, [public_key], given, 'the file itself names'),
  ]);
  return { json, text };
}

export function reportOnSeries(result: SeriesVerification, given: Given): ChainReport {
  if (!result.valid)
    return { json: result, text: textOf([`NOT VERIFIED. ${result.fault.file}: ${result.fault.message}`]) };
  const { valid, files, events, erased, tenant_id, first_seq, last_seq, last_hash, public_key, public_keys } = result;
  const range = { tenant_id, first_seq, last_seq, last_hash };
  const json = {
    valid,
    key_checked: given !== undefined,
    ...succession(public_keys, given),
    files,
    events,
    erased,
    ...range,
    public_key,
    public_keys,
  };
  const text = textOf([
    events === 0
      ? `The manifests of ${files} file(s) are intact, but their ranges hold ${noEvents}`
      : `Verified ${events} event(s), ${first_seq} to ${last_seq}, in ${files} file(s): the chain is whole and matches their manifests.`,
    `Tenant ${tenant_id}.`,
    ...closing(erased, public_keys, given, 'the files themselves name'),
  ]);
  return { json, text };
}
