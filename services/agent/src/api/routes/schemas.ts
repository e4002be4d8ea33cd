import { Id } from '@watch-and-learn/contracts';
import { z } from 'zod';

export const IdParams = z.object({ id: Id });
export const NoContent = z.undefined().describe('Done.');
export const Bytes = z.unknown().meta({ type: 'string', format: 'binary' });
