/** The server's settings, read from the environment once and checked as a whole. */
import { resolve } from 'node:path';
import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { RedisUrl } from './redis-url.js';

export { redisUrlForms, type RedisUrl } from './redis-url.js';

const whole = (min: number, max: number) => {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};
const web = z.url({ protocol: /^https?$/, error: 'expected a URL such as https://host/path' });
const addressOrRange = z
  .union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
    error: ({ input }) => `expected an address or a range such as 10.0.0.0/8, not "${String(input)}"`,
  })
  .refine((range) => !range.endsWith('/0'), 'trusting every address would let any caller choose its own');
const words = z.string().transform((list) => list.split(/[\s,]+/).filter(Boolean));
const domain = z.string().regex(/^(?:\*|(?:\*?\.)?(?:[a-z\d-]+\.)+[a-z][a-z\d-]*)$/i, {
  error: ({ input }) => `expected a domain such as hooks.example.com, or *, not "${String(input)}"`,
});
const jsonObject = z.string().transform((text, context) => {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    context.addIssue('expected a JSON object such as {"reasoning_effort": "none"}');
    return z.NEVER;
  }
});

const Environment = z.object({
  GATEHOUSE_HOST: z.string().default('127.0.0.1'),
  GATEHOUSE_PORT: whole(0, 65_535).default(8640),
  GATEHOUSE_PUBLIC_URL: web.optional(),
  GATEHOUSE_TRUSTED_PROXIES: words.pipe(z.array(addressOrRange)).optional(),
  GATEHOUSE_DATA_DIR: z.string().default('.gatehouse'),
  GATEHOUSE_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'expected a URL such as postgres://user:password@host/database')
    .optional(),
  GATEHOUSE_DATABASE_POOL: whole(2, 1000).default(16),
  GATEHOUSE_REDIS_URL: RedisUrl.optional(),
  GATEHOUSE_OPERATOR_KEY: z.string().optional(),
  GATEHOUSE_SECRET_KEY: z.string().min(32, 'expected 32 characters or more: try `openssl rand -hex 32`').optional(),
  GATEHOUSE_PREVIOUS_SECRET_KEY: z.string().optional(),
  GATEHOUSE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  GATEHOUSE_KEY_RATE_LIMIT: whole(1, 1_000_000).default(20_000),
  GATEHOUSE_TENANT_RATE_LIMIT: whole(1, 1_000_000).default(40_000),
  GATEHOUSE_SCHEDULE_INTERVAL: whole(1, 86_400).default(3600),
  GATEHOUSE_WORKER_METRICS_PORT: whole(0, 65_535).optional(),
  GATEHOUSE_MODEL_URL: web.optional(),
  GATEHOUSE_MODEL_NAME: z.string().optional(),
  GATEHOUSE_MODEL_KEY: z.string().optional(),
  GATEHOUSE_MODEL_TIMEOUT: whole(1, 120).default(10),
  GATEHOUSE_MODEL_EXTRA_BODY: jsonObject.default({}),
  GATEHOUSE_WEBHOOK_ALLOWED_RANGES: words.default([]),
  GATEHOUSE_PROXY_BY_NAME: words.pipe(z.array(domain)).default([]),
  GATEHOUSE_SLACK_API_URL: web.default('https://slack.com/api'),
  GATEHOUSE_TELEGRAM_API_URL: web.default('https://api.telegram.org'),
});

/** The CLI's and the test suite's variables may share the server's environment. */
const otherNames = /^GATEHOUSE_(URL|KEY|TENANT|TOKEN|TOKEN_FILE|AUDIENCE|TEST_\w+)$/;

/** What Kubernetes gives every pod for a Service named `gatehouse` or `gatehouse-…`, such as GATEHOUSE_PORT=tcp://…. */
const serviceLink = /^\w+_(?:SERVICE_(?:HOST|PORT\w*)=|PORT_\d+_(?:TCP|UDP|SCTP)\w*=|PORT=(?:tcp|udp|sctp):\/\/)/;

export class Settings {
  readonly host;
  readonly port;
  readonly publicUrl;
  /** The addresses whose `X-Forwarded-For` is believed. */
  readonly trustedProxies;
  readonly dataDir;
  /** Absent in the embedded mode. */
  readonly servers;
  readonly operatorKey;
  readonly secretKey;
  readonly previousSecretKey;
  readonly logLevel;
  /** Requests a second on one replica. */
  readonly rateLimits;
  /** Seconds between runs of the scheduled jobs. */
  readonly scheduleInterval;
  readonly workerMetricsPort;
  /** The reviewer of `smart` mode. */
  readonly model;
  /** The internal ranges that webhooks, sinks and identity providers may be in. */
  readonly allowedRanges;
  /** `HTTPS_PROXY` and the like, and the domains that the proxy resolves in the server's place. */
  readonly proxy;
  readonly notifications;
  readonly warnings: readonly string[];

  /** Throws one error that names every fault. */
  constructor(environment: NodeJS.ProcessEnv) {
    const given: Record<string, string> = {};
    for (const [name, value] of Object.entries(environment)) {
      if (name.startsWith('GATEHOUSE_') && value?.trim() && !serviceLink.test(`${name}=${value}`))
        given[name] = value.trim();
    }
    const unknown = unknownNames(Object.keys(given));
    const parsed = Environment.safeParse(given);
    const faults = [
      ...unknown.misspelt,
      ...(parsed.error?.issues ?? []).map((issue) => `${String(issue.path[0])}: ${issue.message}`),
      ...together(given, 'GATEHOUSE_DATABASE_URL', 'GATEHOUSE_REDIS_URL', 'neither to run on the embedded store'),
      ...together(given, 'GATEHOUSE_MODEL_URL', 'GATEHOUSE_MODEL_NAME', 'neither to run without smart mode'),
    ];
    if (!parsed.success || faults.length > 0) throw new Error(faults.join('\n'));

    const env = parsed.data;
    this.warnings = unknown.foreign;
    this.host = env.GATEHOUSE_HOST;
    this.port = env.GATEHOUSE_PORT;
    this.publicUrl = env.GATEHOUSE_PUBLIC_URL?.replace(/\/+$/, '');
    this.trustedProxies = env.GATEHOUSE_TRUSTED_PROXIES;
    this.dataDir = resolve(env.GATEHOUSE_DATA_DIR);
    this.servers =
      env.GATEHOUSE_DATABASE_URL && env.GATEHOUSE_REDIS_URL
        ? {
            databaseUrl: env.GATEHOUSE_DATABASE_URL,
            poolSize: env.GATEHOUSE_DATABASE_POOL,
            redisUrl: env.GATEHOUSE_REDIS_URL,
          }
        : undefined;
    this.operatorKey = env.GATEHOUSE_OPERATOR_KEY;
    this.secretKey = env.GATEHOUSE_SECRET_KEY;
    this.previousSecretKey = env.GATEHOUSE_PREVIOUS_SECRET_KEY;
    this.logLevel = env.GATEHOUSE_LOG_LEVEL;
    this.rateLimits = { key: env.GATEHOUSE_KEY_RATE_LIMIT, tenant: env.GATEHOUSE_TENANT_RATE_LIMIT };
    this.scheduleInterval = env.GATEHOUSE_SCHEDULE_INTERVAL;
    this.workerMetricsPort = env.GATEHOUSE_WORKER_METRICS_PORT;
    this.model =
      env.GATEHOUSE_MODEL_URL && env.GATEHOUSE_MODEL_NAME
        ? {
            url: env.GATEHOUSE_MODEL_URL,
            name: env.GATEHOUSE_MODEL_NAME,
            key: env.GATEHOUSE_MODEL_KEY,
            timeout: env.GATEHOUSE_MODEL_TIMEOUT,
            extraBody: env.GATEHOUSE_MODEL_EXTRA_BODY,
          }
        : undefined;
    this.allowedRanges = env.GATEHOUSE_WEBHOOK_ALLOWED_RANGES;
    this.proxy = {
      variables: Object.fromEntries(Object.entries(environment).filter(([name]) => /_proxy$/i.test(name))),
      byName: env.GATEHOUSE_PROXY_BY_NAME,
    };
    this.notifications = {
      slackApiUrl: env.GATEHOUSE_SLACK_API_URL,
      telegramApiUrl: env.GATEHOUSE_TELEGRAM_API_URL,
    };
  }
}

function together(given: Record<string, string>, one: string, other: string, otherwise: string): string[] {
  if (one in given === other in given) return [];
  const [set, missing] = one in given ? [one, other] : [other, one];
  return [`${set} is set but ${missing} is not. Set both, or ${otherwise}.`];
}

/** A near miss stops the start. A far one only warns: it may be another program's, or a later version's. */
function unknownNames(names: string[]) {
  const real = Object.keys(Environment.shape);
  const unknown = { misspelt: [] as string[], foreign: [] as string[] };
  for (const name of names) {
    if (real.includes(name) || otherNames.test(name)) continue;
    const nearest = closest(name, real);
    unknown[distance(name, nearest) <= 3 ? 'misspelt' : 'foreign'].push(
      `${name} is not a setting; did you mean ${nearest}?`,
    );
  }
  return unknown;
}
