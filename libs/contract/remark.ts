/** A reason or a comment that a person may give. */
import { z } from 'zod';

/** One that holds only white space counts as none. */
export const remark = (longest: number) =>
  z
    .string()
    .max(longest)
    .optional()
    .overwrite((text) => text?.trim() || undefined);
