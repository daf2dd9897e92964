/** Keyed hashes of what a decision's record does not hold as it was sent, by which a later report is compared with it. */
import { Injectable } from '@nestjs/common';
import { derivedCallPrefix, type Action } from '#contract';
import { Vault } from '#platform';
import { canonicalJson } from '#platform/hash';
import type { DecisionRecord } from './events.js';

function subjectOf(action: Action): string {
  switch (action.kind) {
    case 'command':
      return canonicalJson([action.kind, action.command]);
    case 'url':
      return canonicalJson([action.kind, action.url]);
    case 'file':
      return canonicalJson([action.kind, action.operation, action.path]);
    case 'tool':
      return canonicalJson([action.kind, action.server, action.name]);
    case 'container':
      return canonicalJson([action.kind, action.image, action.mounts ?? [], action.flags ?? []]);
    case 'message':
      return canonicalJson([action.kind, action.platform, String(action.user_id)]);
  }
}

/** By name, the parts that are compared if both sides have them. What the caller found out, such as addresses, is none. */
export function partsOf(action: Action): Record<string, string | undefined> {
  const subject = subjectOf(action);
  if (action.kind === 'command') return { subject, cwd: action.cwd, shell: action.shell };
  if (action.kind === 'tool') return { subject, arguments: canonicalJson(action.arguments ?? {}) };
  return action.kind === 'file' ? { subject, cwd: action.cwd, content: action.content } : { subject };
}

@Injectable()
export class Fingerprints {
  constructor(private readonly vault: Vault) {}

  of(tenantId: string, text: string): string {
    return this.vault.keyedHash('call', tenantId, text).slice(0, 32);
  }

  /** A derived id is a checksum of raw text, against which a masked secret could be guessed. So only its hash is kept. */
  callId(tenantId: string, given: string): string {
    return given.startsWith(derivedCallPrefix) ? derivedCallPrefix + this.of(tenantId, given).slice(0, 16) : given;
  }

  /** Of each part that masking changed or left out. */
  ofHiddenParts(tenantId: string, raw: Action, stored: Action): DecisionRecord['digests'] {
    const kept = partsOf(stored);
    return Object.fromEntries(
      Object.entries(partsOf(raw)).flatMap(([name, text]) =>
        text === undefined || text === kept[name] ? [] : [[name, this.of(tenantId, text)]],
      ),
    );
  }
}
