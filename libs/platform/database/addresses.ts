/** Reads a database URL that lists several hosts, as libpq allows and `pg` does not. */

const parts = /^(?<before>[^/]*\/\/(?:[^/?]*@)?)(?<hosts>[^/?]*)(?<after>.*)$/s;

/** One URL for each host. */
export function addressesOf(url: string): string[] {
  const { before = '', hosts = '', after = '' } = parts.exec(url)?.groups ?? {};
  const wanted = /[?&]target_session_attrs=([^&]*)/.exec(after)?.[1] ?? 'any';
  if (!['any', 'read-write', 'primary'].includes(wanted)) {
    throw new Error(
      `GATEHOUSE_DATABASE_URL: Gatehouse uses only a primary, so target_session_attrs cannot be "${wanted}". Make it read-write.`,
    );
  }
  const each = hosts.split(',');
  const faulty = each.length > 1 ? each.findIndex((host) => !host || !URL.canParse(`postgres://${host}`)) : -1;
  if (faulty >= 0)
    throw new Error(`GATEHOUSE_DATABASE_URL: expected HOST or HOST:PORT as host ${faulty + 1} of the list.`);
  return each.map((host) => before + host + after);
}
