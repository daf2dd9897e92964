/** A page's state, kept in the query string so that a link or a reload brings it back. */
import { useSearchParams } from 'react-router';

/** A value that equals its default is left out of the address. */
export function useQueryParams<Name extends string>(defaults: Record<Name, string>) {
  const [search, setSearch] = useSearchParams();
  const values = { ...defaults };
  for (const name in defaults) values[name] = search.get(name) ?? defaults[name];

  function change(changes: Partial<Record<Name, string>>): void {
    // The router's copy lags behind two changes in quick succession; the browser's does not.
    const next = new URLSearchParams(location.search);
    for (const name in changes) {
      const value = changes[name];
      if (value === undefined || value === defaults[name]) next.delete(name);
      else next.set(name, value);
    }
    setSearch(next, { replace: true });
  }
  return [values, change] as const;
}

/** For a value from the address, which anybody may have typed. */
export const oneOf = <Value extends string>(
  options: Record<Value, unknown>,
  value: string,
  otherwise: NoInfer<Value>,
): Value => (Object.hasOwn(options, value) ? (value as Value) : otherwise);
