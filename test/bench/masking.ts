/** What masking costs on a request without secrets, and how it grows with the length of a hostile text. */
import { defaultPolicySpec, maskRequest, prepareGuards } from '#engine';

const patterns = [{ pattern: 'ACME_[A-Z0-9]+', replacement: 'ACME_****' }];
const builtin = prepareGuards(defaultPolicySpec.guards);
const custom = prepareGuards({ ...defaultPolicySpec.guards, redaction: { enabled: true, patterns } });

/** The least processor time of five rounds, in microseconds a call. */
function cost(command: string, calls: number, guards = builtin): number {
  const request = { action: { kind: 'command' as const, command, cwd: '/srv/app' }, agent: 'ci-7', session: 's-12' };
  const rounds = Array.from({ length: 5 }, () => {
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) maskRequest(guards, request);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / calls;
  });
  return Math.min(...rounds);
}

const everyday = 'git log --oneline -n 20 | grep -i fix';
console.log(`no secret: ${cost(everyday, 50_000).toFixed(1)} µs`);
console.log(`no secret, one custom pattern: ${cost(everyday, 10_000, custom).toFixed(1)} µs`);

for (const unit of ['word ', 'password=a ', 'password="', 'a://a:', 'eyJaaaaaaaa', 'mysql ', 'ACME_1 ']) {
  const [short = 0, long = 0] = [20_000, 200_000].map((length) =>
    cost(unit.repeat(length / unit.length), 1, unit.startsWith('ACME') ? custom : builtin),
  );
  console.log(
    `${JSON.stringify(unit)}: 200 kB take ${(long / 1000).toFixed(0)} ms, ${(long / short).toFixed(1)} times 20 kB`,
  );
}
