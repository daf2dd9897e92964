/** A throwaway Prometheus on loopback, which scrapes and evaluates its rules every second. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from './ports.js';
import { eventually, findProgram, Program, scratchFolder } from './programs.js';

const prometheus = findProgram('prometheus');
export const promtool = findProgram('promtool');
export const hasPrometheus = Boolean(prometheus && promtool);

/** `targets` are servers' URLs, and `labels` go on all that is scraped from them. */
export async function startPrometheus(targets: string[], labels: Record<string, string>, ruleFiles: string[]) {
  const cwd = scratchFolder('prometheus');
  const scraped = { targets: targets.map((url) => new URL(url).host), labels };
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: ruleFiles,
    scrape_configs: [{ job_name: 'gatehouse', static_configs: [scraped] }],
  };
  writeFileSync(join(cwd, 'prometheus.yaml'), JSON.stringify(config));
  const host = `127.0.0.1:${await freePort()}`;
  const flags = ['--config.file=prometheus.yaml', '--storage.tsdb.path=data', `--web.listen-address=${host}`];
  const program = new Program(prometheus!, flags, { cwd });
  const stop = () => program.stop('SIGKILL');

  async function get(path: string) {
    const answer: any = await (await fetch(`http://${host}/api/v1/${path}`)).json();
    if (answer.status !== 'success') throw new Error(`${decodeURIComponent(path)}: ${answer.error}`);
    return answer.data;
  }
  await eventually(() => get('rules')).catch(async (cause) => {
    await stop();
    throw new Error(`Prometheus did not start: ${program.stderr.slice(-2000)}`, { cause });
  });
  return {
    stop,
    rules: async (): Promise<any[]> => (await get('rules')).groups.flatMap(({ rules }: any) => rules),
    query: async (expression: string): Promise<{ metric: Record<string, string>; value: [number, string] }[]> =>
      (await get(`query?query=${encodeURIComponent(expression)}`)).result,
  };
}
