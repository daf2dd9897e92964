/** Lets a schema of the API describe stored data. */
import { z } from 'zod';

/**
 * The same schema without its limits, formats and refinements, and passing over unknown fields. What is stored must stay
 * readable: masking can lengthen a text, a later version can tighten a limit, and a newer replica can add a field.
 */
export const storedShape = <Data>(schema: z.ZodType<Data>) => relax(schema) as z.ZodType<Data>;

function relax(schema: z.core.$ZodType): z.core.$ZodType {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'string':
      return z.string();
    case 'number':
      return z.number();
    case 'object':
      return z.object(Object.fromEntries(Object.entries(def.shape).map(([name, field]) => [name, relax(field)])));
    case 'record':
      return z.record(z.string(), relax(def.valueType));
    case 'array':
      return z.array(relax(def.element));
    case 'union':
      return z.core.clone(schema, { ...def, checks: [], options: def.options.map(relax) } as typeof def);
    case 'optional':
      return z.optional(relax(def.innerType));
    case 'nullable':
      return z.nullable(relax(def.innerType));
    case 'readonly':
      return relax(def.innerType);
    case 'pipe':
      // A step before a schema prepares a request. A step after one is an upcaster's work.
      return def.in instanceof z.core.$ZodTransform ? relax(def.out) : z.pipe(relax(def.in), def.out);
    default:
      return schema;
  }
}
