/** `gatehouse policy audit`. */
import type { Command } from 'commander';
import { allOf } from '#client';
import { rolesOf } from '#contract';
import {
  auditChecks,
  auditDuties,
  auditKeys,
  auditPolicy,
  latestRuleset,
  plural,
  policyInForce,
  type AuditFinding,
} from '#policy';
import { connect } from '../../connection.js';
import { days, someOf } from '../../options.js';
import { present } from '../../output.js';
import { compilePolicyFile } from '../../policy-file.js';

interface Options {
  fleet?: string;
  maxKeyAge: number;
  skip?: string[];
}

interface Audit {
  readonly findings: (AuditFinding & { fleets?: string[] })[];
  /** These leave the exit code alone, so that a CI job that passed before they existed still does. */
  readonly recommendations: AuditFinding[];
  readonly not_checked: string[];
}

async function auditServer({ fleet, maxKeyAge }: Options): Promise<Audit> {
  const client = connect();
  const fleets =
    fleet === undefined ? (await client.policy.layers()).items.flatMap((layer) => layer.fleet ?? []) : [fleet];
  const merged = new Map<string, AuditFinding & { fleets: string[] }>();
  for (const name of fleets) {
    for (const finding of auditPolicy(await client.policy.effective(name))) {
      const key = JSON.stringify(finding);
      merged.set(key, { ...finding, fleets: [...(merged.get(key)?.fleets ?? []), name] });
    }
  }
  const { key: own, separation_of_duties } = await client.me();
  const [findings, recommendations] = [[...merged.values()], auditDuties(separation_of_duties)];
  if (!rolesOf(own).includes('admin')) return { findings, recommendations, not_checked: ['keys'] };
  const now = new Date();
  const keysInUse = (await allOf((after) => client.keys.list({ after }))).filter(
    (key) =>
      key.revoked_at === null &&
      // A developer's own ends by itself when they stop signing in.
      key.person_id === undefined &&
      !(key.expires_at && new Date(key.expires_at) <= now) &&
      (key.fleet === null || fleets.includes(key.fleet)),
  );
  return { findings: [...findings, ...auditKeys(keysInUse, now, maxKeyAge)], recommendations, not_checked: [] };
}

function auditText({ findings, recommendations, not_checked: notChecked }: Audit, path: string | undefined): string {
  const lines = findings.map(({ check, message, source, line, fleets }) => {
    const place = line === undefined ? '' : `${path ?? source}:${line}: `;
    return `[${check}] ${place}${message}${fleets ? ` (${fleets.join(', ')})` : ''}`;
  });
  lines.push(...recommendations.map(({ check, message }) => `[${check}] Recommended: ${message}`));
  const left = notChecked.length > 0 ? ` Not checked: ${notChecked.join(', ')}.` : '';
  return [...lines, `${findings.length === 0 ? 'No findings' : plural(findings.length, 'finding')}.${left}`].join('\n');
}

export function registerAudit(policy: Command): void {
  policy
    .command('audit')
    .description('check a policy against the advice for production; exits 1 on findings')
    .argument('[file]', "default: every fleet's policy on the server, the age of its keys, and separation of duties")
    .option('--fleet <name>', 'only this fleet on the server')
    .option('--max-key-age <days>', 'the age at which a key is due for rotation', days, 90)
    .option('--skip <checks>', `checks whose findings you accept (${auditChecks.join(',')})`, someOf(auditChecks))
    .action(async (path: string | undefined, options: Options, command: Command) => {
      const { skip = [] } = options;
      const found: Audit =
        path === undefined
          ? await auditServer(options)
          : {
              findings: auditPolicy(policyInForce(compilePolicyFile(path), undefined, latestRuleset)),
              recommendations: [],
              not_checked: ['keys'],
            };
      const audit = {
        findings: found.findings.filter(({ check }) => !skip.includes(check)),
        recommendations: found.recommendations.filter(({ check }) => !skip.includes(check)),
        not_checked: [...new Set([...found.not_checked, ...skip])],
      };
      if (audit.findings.length > 0) process.exitCode = 1;
      present(command, audit, () => auditText(audit, path));
    });
}
