/** From the errors of `jose` and `openid-client` to the cause that a person is told. */
import { errors } from 'jose';
import { AuthorizationResponseError, ResponseBodyError } from 'openid-client';
import type { AttemptCause } from '#contract';
import { OutboundError } from '#outbound';
import { RefusedAttempt } from './refused-attempts.js';

/** The error and its causes, outermost first. The last may be a library's plain record of details. */
const chainOf = (error: unknown): object[] =>
  error && typeof error === 'object' ? [error, ...('cause' in error ? chainOf(error.cause) : [])] : [];

const detailOf = (error: unknown): string =>
  chainOf(error).findLast((each) => each instanceof Error)?.message ?? String(error);

const fieldsOf = (error: unknown, name: string): unknown[] => chainOf(error).map((each) => Reflect.get(each, name));

function refusal(error: unknown, cause: AttemptCause, detail = detailOf(error)): never {
  throw error instanceof RefusedAttempt ? error : new RefusedAttempt(cause, detail);
}

export const unreachable = (error: unknown): never => refusal(error, 'unreachable');

const byClaim: Record<string, AttemptCause> = {
  iss: 'issuer',
  aud: 'audience',
  azp: 'audience',
  exp: 'time',
  nbf: 'time',
  iat: 'time',
  nonce: 'stale',
};

const causeByClaim = (error: unknown): AttemptCause | undefined =>
  fieldsOf(error, 'claim')
    .map((claim) => byClaim[String(claim)])
    .find(Boolean);

const byCode: Record<string, AttemptCause> = {
  [errors.JOSEAlgNotAllowed.code]: 'algorithm',
  [errors.JOSENotSupported.code]: 'algorithm',
  [errors.JWKSNoMatchingKey.code]: 'unknown_key',
  [errors.JWSSignatureVerificationFailed.code]: 'signature',
  [errors.JWSInvalid.code]: 'malformed',
  [errors.JWTInvalid.code]: 'malformed',
};

export function refusalOfToken(error: unknown): never {
  const [code] = fieldsOf(error, 'code');
  // A key that is too short for its algorithm is a TypeError. Anything else went wrong in fetching the keys.
  return refusal(
    error,
    causeByClaim(error) ?? byCode[String(code)] ?? (error instanceof TypeError ? 'algorithm' : 'unreachable'),
  );
}

/** For what happens between the provider's redirect and a checked ID token. */
export function refusalOfCode(error: unknown): never {
  if (error instanceof AuthorizationResponseError || error instanceof ResponseBodyError) {
    const said = `The provider said ${error.error}: ${error.error_description ?? 'no more'}`;
    const otherwise = error.error === 'invalid_grant' ? 'stale' : 'declined';
    return refusal(error, /^(?:invalid|unauthorized)_client$/.test(error.error) ? 'client' : otherwise, said);
  }
  if (chainOf(error).some((each) => each instanceof OutboundError)) return unreachable(error);
  const detail = detailOf(error);
  const named = /"(alg|iss|state)"/.exec(detail)?.[1];
  const byParameter = named === 'alg' ? 'algorithm' : named === 'iss' ? 'issuer' : named && 'stale';
  return refusal(error, causeByClaim(error) ?? (byParameter || (detail.includes('JWT') ? 'malformed' : 'unreachable')));
}
