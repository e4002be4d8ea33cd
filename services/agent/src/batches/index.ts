import type { Background } from '../background.ts';
import type { Bus } from '../bus/bus.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { BatchRecords, type OnBatchChange } from './batch-records.ts';
import { Batches } from './batches.ts';
import { Drivers } from './drivers.ts';
import { Intake, type IntakeParts } from './intake.ts';
import { RowRecords } from './row-records.ts';
import type { Shift } from './shift.ts';
import { fillFromSource } from './source.ts';
import { createWorkshop, type WorkshopParts } from './workshop.ts';

export interface BatchParts extends IntakeParts, WorkshopParts {
  bus: Bus;
  background: Background;
  metrics: Metrics;
  onChange?: OnBatchChange;
}

export function createBatches(parts: BatchParts): Batches {
  const { store, bus, background, metrics, onChange } = parts;
  const records = new BatchRecords(store.batches, bus, (before, after) => {
    metrics.batchChanged(before, after);
    onChange?.(before, after);
  });
  metrics.gauge('wl_batches_active', 'Batches under way, on all replicas.', () => records.countActive());
  const rows = new RowRecords(store.batchRows);
  const workshop = createWorkshop(parts, records);
  const intake = new Intake(parts, records, rows);
  const fill = (shift: Shift): Promise<void> => fillFromSource({ ...parts, workshop, intake }, shift);
  const drivers = new Drivers({ records, rows, workshop, fillFromSource: fill }, bus, background);
  return new Batches({ ...parts, records, rows, intake, drivers });
}
