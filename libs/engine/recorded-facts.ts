/** How a decision's record keeps its facts, and how they are read back to decide it again. */
import type { DecisionRequest, EnvType, Finding, Labels, Note, Review } from '#contract';
import { isSameFinding, type Facts } from './facts.js';

/** Each is left out unless it was true, or set. The other facts show in the rest of the record. */
export interface RecordedFacts {
  readonly frozen?: true;
  readonly unattended_key?: true;
  readonly paired?: true;
  readonly unanswerable?: true;
  /** The key's backend, where the request claimed less isolation. */
  readonly key_env_type?: EnvType;
  readonly owner?: string;
  readonly labels?: Labels;
  /** The time by which it was judged, where the policy reads the clock. */
  readonly at?: string;
  /** The notes of the session's memory that it read, but for those on scripts, whose findings the record has. */
  readonly memory?: Note[];
}

export interface RecordOfFacts {
  readonly fleet: string;
  /** With `env_type` and `unattended` as they counted, which may be the key's. */
  readonly request: DecisionRequest;
  readonly facts: RecordedFacts;
  readonly findings: readonly Finding[];
  readonly review?: Review;
}

/** What the event around a record says: the name of the key that asked, and when it was committed. */
export interface RecordEnvelope {
  readonly agent: string;
  readonly at: string;
}

const orNone = <T>(items: T[] | undefined) => (items?.length ? items : undefined);

export const recordFacts = (
  { frozen, key, paired, unanswerable, agent, now, memory }: Facts,
  counted: DecisionRequest,
): RecordedFacts => ({
  frozen: frozen || undefined,
  unattended_key: key?.unattended || undefined,
  paired: paired || undefined,
  unanswerable: unanswerable || undefined,
  key_env_type: key?.env_type === counted.env_type ? undefined : key?.env_type,
  owner: agent?.owner,
  labels: agent?.labels && Object.keys(agent.labels).length > 0 ? agent.labels : undefined,
  at: now === undefined ? undefined : new Date(now).toISOString(),
  memory: orNone(memory?.filter(({ script }) => !script)),
});

export function factsOf({ fleet, request, facts, findings, review }: RecordOfFacts, envelope: RecordEnvelope): Facts {
  const open = findings.filter(({ cleared }) => !cleared);
  return {
    frozen: facts.frozen,
    key: { env_type: facts.key_env_type ?? request.env_type, unattended: facts.unattended_key },
    agent: { name: envelope.agent, fleet, owner: facts.owner, labels: facts.labels },
    now: Date.parse(facts.at ?? envelope.at),
    paired: facts.paired,
    unanswerable: facts.unanswerable,
    // A record cannot tell two findings that read alike apart, so a grant counts only if neither stayed open.
    grants: findings.flatMap((finding) => {
      const id = finding.cleared?.grant_id;
      return id === undefined || open.some((other) => isSameFinding(finding, other)) ? [] : { id, finding };
    }),
    memory: facts.memory,
    // Without the script's text, the allow rule that cleared one of its findings cannot be tried again.
    scriptFindings: orNone(findings.filter(({ file, cleared }) => file && cleared?.by !== 'allowlist')),
    rating: review && { review, findings: open },
  };
}
