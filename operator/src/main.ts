import { OperatorSettings, parseSettings, SettingsError } from '@watch-and-learn/contracts';
import { runOperator } from './app.ts';

const stopping = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stopping.abort());

try {
  await runOperator(parseSettings(OperatorSettings, process.env), stopping.signal);
  process.exit(0);
} catch (error) {
  console.error(error instanceof SettingsError ? error.message : error);
  process.exit(1);
}
