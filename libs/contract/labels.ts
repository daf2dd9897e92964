/** The labels of a key or a fleet, which conditions read as `agent.labels`. */
import { z } from 'zod';

const maxLabels = 32;

const LabelName = z.string().regex(/^[A-Za-z][\w./-]{0,62}$/);
const LabelValue = z
  .string()
  .max(256)
  .regex(/^[^\p{Cc}\p{Cs}\p{Bidi_Control}]*$/u, 'a label holds no control characters');

export const Labels = z
  .record(LabelName, LabelValue, {
    error: ({ code }) =>
      code === 'invalid_key' ? "a label's name is a letter, then up to 62 letters, digits or _ . / -" : undefined,
  })
  .refine((labels) => Object.keys(labels).length <= maxLabels, `expected at most ${maxLabels} labels`);
export type Labels = z.infer<typeof Labels>;
