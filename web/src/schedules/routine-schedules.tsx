import type { Schedule } from '@watch-and-learn/contracts';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useList } from '../api/use-list.ts';
import { Button } from '../ui/button.tsx';
import { ListCard, Section } from '../ui/page.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';
import { ScheduleRow } from './schedule-row.tsx';

export function RoutineSchedules({ routineId }: { routineId: string }): ReactNode {
  const schedules = useList<Schedule>('/schedules', { routineId });
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="quiet" size="small" icon={Plus} onClick={() => setAdding(true)}>
      New schedule
    </Button>
  );
  return (
    <Section title="Schedules" action={add}>
      <ListCard list={schedules} empty={<p className="p-4 text-[13px] text-muted">It runs only when you ask.</p>}>
        {(schedule) => <ScheduleRow schedule={schedule} onChanged={schedules.reload} />}
      </ListCard>
      {adding && <ScheduleDialog routineId={routineId} onSaved={schedules.reload} onClose={() => setAdding(false)} />}
    </Section>
  );
}
