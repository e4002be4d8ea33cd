/** A timetable as the form has it. Only the fields that `every` needs are read. */
export interface Repeat {
  every: 'hour' | 'day' | 'weekday' | 'week' | 'month' | 'expression';
  /** As `09:30`. */
  time: string;
  minute: string;
  /** 0 is Sunday. */
  weekday: string;
  /** `L` is the month's last. */
  day: string;
  expression: string;
}

export function cronOf({ every, time, minute, weekday, day, expression }: Repeat): string {
  const at = time.split(':').map(Number).reverse().join(' ');
  return {
    hour: `${minute} * * * *`,
    day: `${at} * * *`,
    weekday: `${at} * * 1-5`,
    week: `${at} * * ${weekday}`,
    month: `${at} ${day} * *`,
    expression: expression.trim(),
  }[every];
}

/** The plainest choice that gives this very expression. */
export function repeatOf(expression: string): Repeat {
  const [minute = '', hour = '', day = '', , weekday = ''] = expression.split(' ');
  const or = (text: string, shape: RegExp, fallback: string): string => (shape.test(text) ? text : fallback);
  const fields = {
    minute: or(minute, /^[1-5]?\d$/, '0'),
    weekday: or(weekday, /^[0-6]$/, '1'),
    day: or(day, /^([1-9]|1\d|2[0-8]|L)$/, '1'),
    expression,
  };
  const time = [or(hour, /^(1?\d|2[0-3])$/, '9'), fields.minute].map((part) => part.padStart(2, '0')).join(':');
  const choices = (['hour', 'day', 'weekday', 'week', 'month'] as const).map((every) => ({ ...fields, time, every }));
  return choices.find((choice) => cronOf(choice) === expression) ?? { ...fields, time, every: 'expression' };
}
