import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { accountSuites } from './suites/index.ts';

accountSuites(async () => openSqliteStore(':memory:'));
