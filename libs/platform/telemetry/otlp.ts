/** What the `OTEL_*` variables say about the exporters. */
import { readFileSync } from 'node:fs';
import type { Agent } from 'node:http';
import type { AgentOptions } from 'node:https';
import type { Logger } from './logger.js';

type Signal = 'TRACES' | 'METRICS';

/** Gives nothing where the exporter's own agent will do. */
export type AgentFactory = (url: URL, tls: () => AgentOptions, logger: Logger) => (() => Promise<Agent>) | undefined;

const setting = (signal: Signal, name: string): string | undefined =>
  process.env[`OTEL_EXPORTER_OTLP_${signal}_${name}`] || process.env[`OTEL_EXPORTER_OTLP_${name}`];

export const exported = (signal: Signal): boolean =>
  process.env.OTEL_SDK_DISABLED !== 'true' &&
  process.env[`OTEL_${signal}_EXPORTER`] !== 'none' &&
  Boolean(setting(signal, 'ENDPOINT'));

/** OTLP over HTTP, as protobuf unless JSON is asked for. */
export function speaksJson(signal: Signal): boolean {
  const protocol = setting(signal, 'PROTOCOL') || 'http/protobuf';
  if (!protocol.startsWith('http/')) {
    throw new Error(
      `OTEL_EXPORTER_OTLP_PROTOCOL: "${protocol}" is not supported. Use http/protobuf or http/json, on the collector's port 4318.`,
    );
  }
  return protocol === 'http/json';
}

/** An exporter that is given an agent no longer reads the variables for its certificates, so they are read here. */
export function exporterOptions(signal: Signal, agentFor: AgentFactory | undefined, logger: Logger) {
  const file = (name: string) => {
    const path = setting(signal, name);
    return path ? readFileSync(path) : undefined;
  };
  const tls = () => ({ ca: file('CERTIFICATE'), cert: file('CLIENT_CERTIFICATE'), key: file('CLIENT_KEY') });
  const url = URL.parse(setting(signal, 'ENDPOINT') ?? '');
  return { httpAgentOptions: url ? agentFor?.(url, tls, logger) : undefined };
}
