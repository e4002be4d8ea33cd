import { pino } from 'pino';
import { afterAll, describe } from 'vitest';
import { openMongoStore } from '../../services/agent/src/store/mongo-store.ts';
import { hasPrograms } from '../support/programs.ts';
import { startMongo } from '../support/servers.ts';
import { accountSuites } from './suites/index.ts';

const mongo = hasPrograms('accounts on MongoDB', 'mongod') ? await startMongo() : undefined;
afterAll(() => mongo?.remove());

describe.runIf(mongo)('on MongoDB', () =>
  accountSuites(() => openMongoStore(mongo!.newDatabase(), pino({ level: 'silent' }))),
);
