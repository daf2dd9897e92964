/** Compares a blocklist of 500 rules with one of 500,000: look-up, publication time and memory. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { decide, guardAction, preparePolicy } from '#engine';
import { compileLayer, effectivePolicy } from '#policy';

const sizes = [500, 500_000];
const lookUps = 50_000;
const rounds = 9;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const scramble = (n: number) => Math.imul(n + 1, 0x9e3779b1) >>> 0;
const domain = (n: number) => `site-${scramble(n).toString(36)}.example`;
const network = (n: number) => `${20 + (n % 80)}.${scramble(n) >>> 24}.${(scramble(n) >>> 16) & 255}`;
/** Nine in ten are domains; the others are wildcards and ranges. */
const rule = (n: number) => (n % 20 === 0 ? `${network(n)}.0/24` : n % 20 === 1 ? `*.${domain(n)}` : domain(n));

/** Half of the URLs are blocked, by rules from all over the list, so that the processor's cache gives no help. */
const urlsFor = (size: number) =>
  Array.from({ length: lookUps }, (_, at) => {
    const n = at % 2 === 0 ? (scramble(at) >>> 4) % size : 1_000_000 + at;
    return `https://${n % 20 === 0 ? `${network(n)}.9` : `www.${domain(n)}`}/page`;
  });

function heapInUse() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

function publish(size: number) {
  const heapBefore = heapInUse();
  const document = {
    source: 'security: { website_blocklist: { shared_files: [sites.txt] } }',
    files: { 'sites.txt': Array.from({ length: size }, (_, n) => rule(n)).join('\n') },
  };
  const start = performance.now();
  const compiled = compileLayer(document, 'org');
  if (!compiled.ok) throw new Error(compiled.errors[0]?.message);
  const policy = preparePolicy(effectivePolicy(compiled.layer).spec);
  const publishMs = performance.now() - start;
  return { size, policy, publishMs, heapMb: (heapInUse() - heapBefore) / 2 ** 20, urls: urlsFor(size) };
}

type List = ReturnType<typeof publish>;
const measures = {
  'look-up': ({ policy }: List, url: string) => guardAction(policy.guards, { kind: 'url', url }).hits.length > 0,
  verdict: ({ policy }: List, url: string) => decide(policy, { action: { kind: 'url', url } }).verdict === 'deny',
};

const lists = sizes.map(publish);
for (const { size, publishMs, heapMb } of lists) {
  console.log(`${size} rules: compiled and indexed in ${publishMs.toFixed(0)} ms, ${heapMb.toFixed(1)} MiB of heap`);
}

for (const [name, isBlocked] of Object.entries(measures)) {
  const best = lists.map(() => Infinity);
  // The sizes take turns, so that a busy moment costs both alike.
  for (let round = 0; round < rounds; round++) {
    for (const [at, list] of lists.entries()) {
      const start = performance.now();
      const blocked = list.urls.filter((url) => isBlocked(list, url)).length;
      best[at] = Math.min(best[at] ?? Infinity, ((performance.now() - start) * 1000) / lookUps);
      if (blocked < lookUps / 2) throw new Error(`Only ${blocked} of ${lookUps / 2} listed URLs were blocked.`);
    }
  }
  const [small = 0, large = 0] = best;
  console.log(`${name}: ${small.toFixed(2)} µs and ${large.toFixed(2)} µs, ratio ${(large / small).toFixed(2)}`);
}
