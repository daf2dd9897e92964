/** Runs `task` at each interval, unless its last run is still waiting. The timer does not keep the process alive. */
export function repeat(
  interval: number,
  task: () => Promise<unknown>,
  report: (error: unknown) => void,
): NodeJS.Timeout {
  let running: Promise<unknown> | undefined;
  const run = () => {
    running ??= task()
      .catch(report)
      .finally(() => (running = undefined));
  };
  return setInterval(run, interval).unref();
}
